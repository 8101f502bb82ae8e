#pragma once

#include <vector>

#include "core/model/series.hpp"

namespace breakeven {

/// Validates `plan` and returns its problems. Throws an InputError that names the first invalid
/// setting. Fast enough to call on each keystroke.
std::vector<Problem> expand_problems(const Plan& plan);

/// The series of a plan: for each problem the CPU's, then the GPU's if `plan.gpu`.
std::vector<Series> expand_series(const Plan& plan, int default_threads);

/// The default maximum size: the smallest `default_max_size` of the plan's workloads.
std::int64_t default_max_size(const Plan& plan);

}  // namespace breakeven
