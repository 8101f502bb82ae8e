#pragma once

#include <cstdint>

#include "core/model/series.hpp"

namespace breakeven {

/// A request to measure a range of one problem more finely.
struct RefinementRange {
  Problem problem;
  std::int64_t low = 0;
  std::int64_t high = 0;
};

}  // namespace breakeven
