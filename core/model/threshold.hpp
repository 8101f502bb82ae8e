#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/model/series.hpp"

namespace breakeven {

/// Speed-ups within this factor of 1 are ties. A crossover is where the speed-up exceeds it.
inline constexpr double min_significant_speedup = 1.03;

/// An inclusive range of sizes over which the candidate is faster than the baseline.
struct SizeRange {
  std::int64_t from = 0;
  std::int64_t to = 0;

  bool operator==(const SizeRange&) const = default;
};

struct Threshold {
  SeriesId candidate = 0;
  SeriesId baseline = 0;
  Verdict verdict = Verdict::undecided;

  /// For `Verdict::offload`: the estimated crossover size and its 95% confidence interval.
  std::int64_t size = 0;
  std::int64_t low = 0;
  std::int64_t high = 0;
  /// The candidate is faster from the smallest size compared, so the crossover may be lower.
  bool at_or_below = false;

  /// Ranges in which the candidate is faster but that end below `top`.
  std::vector<SizeRange> earlier;
  /// The largest size at which both series were measured, and the speed-up at that size.
  std::int64_t top = 0;
  double top_speedup = 1;
  /// The slower series was skipped above `top`; the verdict is extrapolated up to this size.
  std::optional<std::int64_t> extrapolated_to;
  /// Either series stalled at many sizes; the verdict is for the timings without stalls.
  bool has_bimodal_timings = false;

  bool operator==(const Threshold&) const = default;
};

}  // namespace breakeven
