#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/model/run.hpp"
#include "core/model/threshold.hpp"

namespace breakeven {

inline const double log_min_significant_speedup = std::log(min_significant_speedup);

/// The candidate's speed-up at one size. `log_speedup`, `center` and `radius` are in log space.
struct SpeedupEstimate {
  std::int64_t size = 0;
  double log_speedup = 0;  ///< From the two plotted points.
  double center = 0;       ///< Of the 95% confidence interval, from paired samples or nearby sizes.
  double radius = 0;       ///< Half the width of that interval.
  int passes = 0;
  bool has_stalls = false;  ///< Either series stalled in a fifth of its samples or more.

  double speedup() const { return std::exp(log_speedup); }
  /// The interval, extended to include the plotted value.
  double low() const { return std::min(center - radius, log_speedup); }
  double high() const { return std::max(center + radius, log_speedup); }
  bool wins() const { return low() > log_min_significant_speedup; }
  bool loses() const { return high() < -log_min_significant_speedup; }
};

/// Unset unless both series were measured together at `size` and neither failed verification.
std::optional<SpeedupEstimate> estimate_speedup(const Run& run, SeriesId candidate,
                                                SeriesId baseline, std::int64_t size);

/// The estimates at all compared sizes, by ascending size.
std::vector<SpeedupEstimate> estimate_speedups(const Run& run, SeriesId candidate,
                                               SeriesId baseline);

}  // namespace breakeven
