#pragma once

#include <span>

#include "core/analysis/speedup_estimates.hpp"
#include "core/analysis/time_estimate.hpp"

namespace breakeven {

struct SizeComparison {
  SpeedupEstimate margin;
  TimeEstimate candidate;
  TimeEstimate baseline;
};

/// Derives a confidence interval from neighboring sizes for each estimate that has too few samples
/// for its own. `comparisons` belong to the problem of `series` and are sorted by ascending size.
void fit_intervals_from_neighbors(std::span<SizeComparison> comparisons, const Series& series);

}  // namespace breakeven
