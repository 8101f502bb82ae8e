#pragma once

#include "core/measure/plan_estimate.hpp"

namespace breakeven {

/// For a plan of communication benchmarks. Throws InputError if it is invalid.
PlanEstimate estimate_comm_plan(const Plan& plan, int default_threads);

}  // namespace breakeven
