#pragma once

#include "core/workloads/matmul.hpp"

namespace breakeven {

const Workload& gemm_workload();
const Workload& batched_gemm_workload();
const Workload& complex_gemm_workload();

/// The product that `task` describes. Its workload is gemm, gemm-batched or gemm-complex.
Product gemm_product(const SizedProblem& task);

}  // namespace breakeven
