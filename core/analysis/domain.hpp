#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/model/shape.hpp"

namespace breakeven {

/// The dimensions for which a cost model is valid: those with aspect ratios within the measured
/// range, and no smaller than the smallest measured.
class Domain {
 public:
  /// `low <= dims[numerator] / dims[denominator] <= high`; without a denominator, the dimension.
  struct Bound {
    std::size_t numerator = 0;
    std::optional<std::size_t> denominator;
    double low = 0;
    double high = 0;
  };

  /// `measured` must not be empty.
  explicit Domain(std::span<const Dims> measured);

  bool contains(const Dims& dims) const;
  /// If true, no measured dimension spans a factor of 2, so the scaling of the time is unknown.
  bool is_narrow() const { return is_narrow_; }
  const std::vector<Bound>& bounds() const { return bounds_; }

 private:
  std::vector<Bound> bounds_;
  bool is_narrow_ = true;
};

}  // namespace breakeven
