#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "core/measure/sampler.hpp"

namespace breakeven {

/// The minimum seconds between the starts of passes, so that they sample different machine states.
inline constexpr double pass_spacing = 0.3;

/// The series of one problem, and the sizes that they are to be measured at.
struct SizeSweep {
  std::vector<SeriesId> ids;
  std::vector<std::int64_t> sizes;
  double seconds = 0;
};

/// A candidate and a baseline whose crossovers are to be refined.
struct SeriesPair {
  SeriesId candidate = 0;
  /// The pair's portion of the grid's measurement time. Expensive problems get more time per pass.
  double grid_seconds = 0;
  /// If unset, the fastest CPU series is the baseline.
  std::optional<SeriesId> baseline;
  /// Larger sizes are not refined.
  std::int64_t top = std::numeric_limits<std::int64_t>::max();
};

/// The initial estimate of the seconds that one pass over `series_pairs` pairs takes.
double pass_estimate(std::size_t series_pairs);

/// Measures the crossovers again in `passes` passes, and in extra passes while any crossover is
/// unconfirmed. `report` receives the estimated remaining seconds.
void refine(Sampler& sampler, const std::vector<SeriesPair>& series_pairs, int passes,
            const std::function<void(double)>& report);

}  // namespace breakeven
