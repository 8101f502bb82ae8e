#pragma once

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

namespace breakeven::gui {

/// A closed interval; empty by default.
struct Range {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  bool empty() const { return low > high; }
  bool contains(double value) const { return low <= value && value <= high; }
  void include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  void include(const Range& other) {
    *this = {std::min(low, other.low), std::max(high, other.high)};
  }
  bool operator==(const Range&) const = default;
};

/// Maps `range` onto [0, 1].
struct Scale {
  Range range{1, 10};
  bool log = false;

  double toUnit(double value) const;
  double fromUnit(double unit) const;
};

/// A valid scale that covers `data`, padded at each end by the fraction `margin` of its length. A
/// linear scale starts at zero.
Scale scaleAround(Range data, bool log, double margin);

/// The format of an axis's tick labels.
enum class Notation { count, number, seconds, factor, percent, scientific };

struct Tick {
  double value = 0;
  std::string label;
};

/// Round values inside `scale`, at least the fraction `gap` of its length apart.
std::vector<Tick> computeTicks(const Scale& scale, Notation notation, double gap);

}  // namespace breakeven::gui
