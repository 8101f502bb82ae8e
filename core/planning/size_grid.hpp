#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/model/plan.hpp"
#include "core/model/shape.hpp"

namespace breakeven {

/// The sizes that are measured regardless of results, ascending: three per octave of a searched
/// range, or the listed or stepped sizes, each rounded to the nearest valid size of `shape`.
std::vector<std::int64_t> compute_size_grid(const Shape& shape, const SizeSpec& sizes);

/// Whether `compute_size_grid(shape, sizes)` is non-empty.
bool has_sizes(const Shape& shape, const SizeSpec& sizes);

/// Up to `count` sizes of the shape from `low` to `high`, evenly spaced on a logarithmic axis.
std::vector<std::int64_t> sizes_across(const Shape& shape, std::int64_t low, std::int64_t high,
                                       int count);

/// A size of `shape` strictly between `below` and `above`, near their midpoint. It prefers
/// multiples of large powers of two, on which libraries are fastest and which later passes select
/// again.
std::optional<std::int64_t> size_between(const Shape& shape, std::int64_t below,
                                         std::int64_t above);

}  // namespace breakeven
