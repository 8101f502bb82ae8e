#pragma once

#include "core/workloads/workload.hpp"

namespace breakeven {

const Workload& axpy_workload();

}  // namespace breakeven
