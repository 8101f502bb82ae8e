#pragma once

#include "core/workloads/matmul.hpp"

namespace breakeven {

const Workload& syrk_workload();
/// SYRK as a product in which op(B) is the transpose of op(A) and C is symmetric.
Product syrk_product(const SizedProblem& task);

}  // namespace breakeven
