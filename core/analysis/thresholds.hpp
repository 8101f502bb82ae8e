#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/analysis/speedup_estimates.hpp"
#include "core/model/point.hpp"
#include "core/model/run.hpp"
#include "core/model/threshold.hpp"

namespace breakeven {

/// The fastest CPU series of the problem of `candidate`, if any was measured.
std::optional<SeriesId> find_baseline(const Run& run, SeriesId candidate);

/// Derives the verdict, crossover, confidence interval and earlier ranges from the speed-up
/// estimates, of which there must be at least one.
Threshold estimate_threshold(std::span<const SpeedupEstimate> speedups, const Shape& shape);

/// Unset if the two series have not been measured at a common size.
std::optional<Threshold> compute_threshold(const Run& run, SeriesId candidate, SeriesId baseline);

/// Compares `candidate` with the result of `find_baseline`. Unset for a CPU series.
std::optional<Threshold> compute_threshold(const Run& run, SeriesId candidate);

struct PointPair {
  Point candidate;
  Point baseline;
};

/// The points at the first compared size from `threshold.size` on, or at `threshold.top` if the
/// verdict is not `offload`.
PointPair find_deciding_points(const Run& run, const Threshold& threshold);

/// The threshold of each GPU series against its default baseline.
std::vector<Threshold> compute_thresholds(const Run& run);

}  // namespace breakeven
