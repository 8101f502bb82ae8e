#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/analysis/speedup_estimates.hpp"

namespace breakeven {

/// The minimum number of passes on both sides of every crossover, regardless of their duration.
inline constexpr int min_passes = 3;

/// A size that should be measured next.
struct SizeRequest {
  std::int64_t size = 0;
  bool essential = false;  ///< If false, measured only within the pass's time budget.
  bool is_new = false;
};

/// The sizes whose measurement would best confirm the verdict and crossovers, most useful first.
std::vector<SizeRequest> select_sizes(std::span<const SpeedupEstimate> speedups,
                                      const Shape& shape);

}  // namespace breakeven
