#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/model/run.hpp"

namespace breakeven {

/// A sample that exceeds the 20th percentile of its point's samples by this factor is a stall.
inline constexpr double stall_factor = 2;

/// The time per call of one series at one size. Curves, verdicts and advice all use it.
struct TimeEstimate {
  double seconds = 0;
  double low = 0;  ///< The 95% confidence interval, including the spread between passes.
  double high = 0;
  double stall_cutoff = 0;  ///< Longer samples are stalls and are excluded.
  std::size_t sample_count = 0;
  std::size_t stall_count = 0;
  double contention = 0;   ///< As in `SeriesSamples`, for the passes that gave `seconds`.
  double uncertainty = 0;  ///< As in `SeriesSamples`.

  /// The logarithm of the maximum slowdown that `contention` can explain. A contention of 0.5 can
  /// double the time, through a hyperthread sibling or a preempted worker thread.
  double get_max_log_slowdown() const { return std::log1p(2 * contention); }
};

/// The number of passes that estimates use: the fastest third of `pass_count`, and at least three.
/// Interference only slows a pass, so the median of all passes would vary with background load.
std::size_t count_fastest_passes(std::size_t pass_count);

/// Series `id` must have been measured at `size`.
TimeEstimate estimate_time(const Run& run, SeriesId id, std::int64_t size);

}  // namespace breakeven
