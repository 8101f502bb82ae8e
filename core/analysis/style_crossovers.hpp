#pragma once

#include <vector>

#include "core/model/run.hpp"
#include "core/model/threshold.hpp"

namespace breakeven {

/// A range of sizes, from `threshold.size` to `threshold.top`, over which one style is
/// significantly faster than another. It may end below the largest size: styles often tie once the
/// interconnect bandwidth limits all of them.
struct StyleCrossover {
  Threshold threshold;
  bool overtakes = false;  ///< The other style was faster in the preceding range.
};

/// The crossovers among `problem_series`, the styles of one pattern, ordered by pair and then by
/// size. Threading styles are compared with each other, and so are the two GPU buffer styles.
std::vector<StyleCrossover> find_style_crossovers(const Run& run,
                                                  const std::vector<SeriesId>& problem_series);

}  // namespace breakeven
