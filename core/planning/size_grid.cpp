#include "core/planning/size_grid.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/analysis/statistics.hpp"

namespace breakeven {
namespace {

constexpr int sizes_per_octave = 3;

/// The valid sizes of `shape` nearest to the ascending `requested_sizes`, within `low..high`.
std::vector<std::int64_t> snap(const Shape& shape, const std::vector<std::int64_t>& requested_sizes,
                               std::int64_t low, std::int64_t high) {
  std::vector<std::int64_t> sizes;
  for (const std::int64_t requested_size : requested_sizes) {
    auto below = shape.size_at_most(requested_size);
    auto above = shape.size_at_least(requested_size);
    if (below < low) below.reset();
    if (above > high) above.reset();
    const auto nearest =
        below && (!above || requested_size - *below <= *above - requested_size) ? below : above;
    if (nearest && (sizes.empty() || sizes.back() < *nearest)) sizes.push_back(*nearest);
  }
  return sizes;
}

}  // namespace

bool has_sizes(const Shape& shape, const SizeSpec& sizes) {
  if (!shape.varies() || !sizes.list.empty()) return shape.size_at_least(1).has_value();
  return shape.size_at_least(sizes.low).value_or(sizes.high + 1) <= sizes.high;
}

std::vector<std::int64_t> compute_size_grid(const Shape& shape, const SizeSpec& sizes) {
  constexpr std::int64_t unbounded = std::numeric_limits<std::int64_t>::max();
  if (!shape.varies()) return snap(shape, {1}, 1, unbounded);
  if (!sizes.list.empty()) return snap(shape, sizes.list, 1, unbounded);
  std::vector<std::int64_t> requested_sizes;
  if (sizes.step > 0) {
    for (std::int64_t size = sizes.low; size <= sizes.high; size += sizes.step)
      requested_sizes.push_back(size);
    return snap(shape, requested_sizes, sizes.low, sizes.high);
  }
  // Anchored at 1 and not at `low`, so that runs over different ranges share their sizes.
  requested_sizes.push_back(sizes.low);
  for (double probe_size = 0; requested_sizes.back() < sizes.high; ++probe_size) {
    const std::int64_t size = std::llround(std::exp2(probe_size / sizes_per_octave));
    if (size > sizes.low) requested_sizes.push_back(std::min(size, sizes.high));
  }
  return snap(shape, requested_sizes, sizes.low, sizes.high);
}

std::vector<std::int64_t> sizes_across(const Shape& shape, std::int64_t low, std::int64_t high,
                                       int count) {
  low = std::max<std::int64_t>(low, 1);
  std::vector<std::int64_t> requested_sizes;
  for (int i = 0; i < count && low <= high; ++i) {
    requested_sizes.push_back(
        std::llround(static_cast<double>(low) * std::exp(log_ratio(high, low) * i / (count - 1))));
  }
  return snap(shape, requested_sizes, low, high);
}

std::optional<std::int64_t> size_between(const Shape& shape, std::int64_t below,
                                         std::int64_t above) {
  const std::int64_t margin = std::max<std::int64_t>((above - below) / 4, 1);
  const auto first = static_cast<std::uint64_t>(below + margin);
  const auto last = static_cast<std::uint64_t>(above - margin);
  if (first > last) return std::nullopt;
  // The number in first..last with the most trailing zero bits.
  const auto roundest = static_cast<std::int64_t>(last & ~(std::bit_floor((first - 1) ^ last) - 1));
  const std::vector<std::int64_t> found = snap(shape, {roundest}, below + 1, above - 1);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

}  // namespace breakeven
