#include "core/analysis/domain.hpp"

#include <algorithm>
#include <ranges>

#include "core/util/limits.hpp"

namespace breakeven {
namespace {

constexpr double dimension_tolerance = 0.1;
constexpr double aspect_ratio_tolerance = 1.25;

double evaluate_bound(const Domain::Bound& bound, const Dims& dims) {
  return static_cast<double>(dims[bound.numerator]) /
         static_cast<double>(bound.denominator ? dims[*bound.denominator] : 1);
}

Domain::Bound fit_bound(Domain::Bound bound, std::span<const Dims> measured) {
  const auto [low, high] =
      std::ranges::minmax(measured | std::views::transform([&](const Dims& dims) {
                            return evaluate_bound(bound, dims);
                          }));
  bound.low = low;
  bound.high = high;
  return bound;
}

}  // namespace

Domain::Domain(std::span<const Dims> measured) {
  const std::size_t rank = measured.front().size();
  for (std::size_t index = 0; index < rank; ++index) {
    const Bound& bound = bounds_.emplace_back(fit_bound({index}, measured));
    if (bound.high >= 2 * bound.low) is_narrow_ = false;
  }
  for (Bound& bound : bounds_) {
    bound.low *= 1 - dimension_tolerance;
    bound.high = is_narrow_ ? bound.high * (1 + dimension_tolerance) : limits::dimension;
  }
  for (std::size_t first = 0; first < rank; ++first) {
    for (std::size_t second = first + 1; second < rank; ++second) {
      Bound& bound = bounds_.emplace_back(fit_bound({first, second}, measured));
      bound.low /= aspect_ratio_tolerance;
      bound.high *= aspect_ratio_tolerance;
    }
  }
}

bool Domain::contains(const Dims& dims) const {
  return std::ranges::all_of(bounds_, [&dims](const Bound& bound) {
    const double value = evaluate_bound(bound, dims);
    return bound.low <= value && value <= bound.high;
  });
}

}  // namespace breakeven
