
#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/model/error.hpp"
#include "core/util/strings.hpp"
#include "core/workloads/matmul.hpp"

namespace breakeven {
namespace {

struct TileShape {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;

  double largest_slice() const {
    const auto area = [](std::int64_t a, std::int64_t b) {
      return static_cast<double>(a) * static_cast<double>(b);
    };
    return std::max({area(m, k), area(k, n), area(m, n)});
  }

  bool fits(const Product& p, const PartitionSpec& partition_spec) const {
    return largest_slice() * static_cast<double>(p.element_bytes()) <=
           partition_spec.max_slice_bytes;
  }
};

std::int64_t count_of(std::int64_t length, std::int64_t edge) { return (length - 1) / edge + 1; }

/// A tile edge near `preferred` that splits `length` evenly, rounded up to suit the GPU kernels.
std::int64_t edge_near(double preferred, std::int64_t length) {
  const std::int64_t even = count_of(
      length,
      std::clamp<std::int64_t>(std::llround(static_cast<double>(length) / preferred), 1, length));
  const std::int64_t multiple = even > 512 ? 128 : even > 32 ? 32 : 1;
  return std::min(length, count_of(even, multiple) * multiple);
}

/// A 16-bit result would be rounded once for each split along k.
bool may_cut_k(const Product& p) { return get_element_bytes(p.precision) > 2; }

TileShape tile_for(const Product& p, const PartitionSpec& partition_spec) {
  const auto m = static_cast<double>(p.m);
  const auto n = static_cast<double>(p.n);
  const auto k = static_cast<double>(p.k);
  TileShape tile{p.m, p.n, p.k};
  if (may_cut_k(p) && 8 * m * n <= k * (m + n)) {
    // C is small relative to A and B, so splitting along k lets computation start earliest.
    tile.k = edge_near(k / partition_spec.parts, p.k);
  } else {
    const double area = m * n / (partition_spec.parts * partition_spec.parts);
    tile.n = edge_near(std::max(std::sqrt(area), area / m), p.n);
    tile.m = edge_near(area / static_cast<double>(tile.n), p.m);
  }
  while (!tile.fits(p, partition_spec) && tile.largest_slice() > 1) {
    std::int64_t& longest = may_cut_k(p) && tile.k >= std::max(tile.m, tile.n) ? tile.k
                            : tile.m >= tile.n                                 ? tile.m
                                                                               : tile.n;
    if (longest == 1) require_few_subproblems(HUGE_VAL);
    longest = count_of(longest, 2);
  }
  return tile;
}

/// A rectangle of C. It may extend past the last row or column.
struct OutputTile {
  std::int64_t row = 0;
  std::int64_t column = 0;
  std::int64_t m = 0;
  std::int64_t n = 0;
};

/// The output tiles in execution order, each accumulated in steps of `depth` along k.
struct Tiling {
  std::vector<OutputTile> patches;
  std::int64_t depth = 0;
};

/// Alternates uploads of A and B panels, so that the computed part of C grows as a square from its
/// corner and each upload enables as much computation as possible.
Tiling squares_of(const Product& p, const PartitionSpec& partition_spec) {
  const TileShape tile = tile_for(p, partition_spec);
  const std::int64_t rows = count_of(p.m, tile.m);
  const std::int64_t columns = count_of(p.n, tile.n);
  require_few_subproblems(static_cast<double>(rows * columns) *
                          static_cast<double>(count_of(p.k, tile.k)));
  std::vector<std::tuple<std::int64_t, bool, std::int64_t, std::int64_t>> order;
  for (std::int64_t i = 0; i < rows; ++i) {
    for (std::int64_t j = 0; j < columns; ++j)
      order.emplace_back(std::max(i * columns, j * rows), j * rows >= i * columns, i, j);
  }
  std::ranges::sort(order);
  Tiling cut{.depth = tile.k};
  for (const auto& [shell, is_second_half, i, j] : order)
    cut.patches.push_back({i * tile.m, j * tile.n, tile.m, tile.n});
  return cut;
}

/// Accumulates one wide column strip of C while A is uploaded, then narrow strips. All operands are
/// transferred in whole columns, for which the bandwidth is 1.5 times that of partial columns.
Tiling strips_of(const Product& p, const PartitionSpec& partition_spec) {
  const std::int64_t narrow = edge_near(static_cast<double>(p.n) / (2 * partition_spec.parts), p.n);
  const std::int64_t wide = std::min(p.n, narrow * std::max(1, partition_spec.parts * 7 / 8));
  Tiling cut{{{0, 0, p.m, wide}},
             may_cut_k(p) ? edge_near(static_cast<double>(p.k) / partition_spec.parts, p.k) : p.k};
  if (!TileShape{p.m, wide, cut.depth}.fits(p, partition_spec) ||
      !TileShape{1, wide, p.k}.fits(p, partition_spec))
    require_few_subproblems(HUGE_VAL);
  for (std::int64_t column = wide; column < p.n; column += narrow)
    cut.patches.push_back({0, column, p.m, narrow});
  return cut;
}

}  // namespace

Subproblem packed_subproblem(const SizedProblem& task, const Dims& dims) {
  Subproblem subproblem{task.problem};
  subproblem.problem.shape = Shape(join(dims, ","));
  std::erase_if(subproblem.problem.options,
                [](const auto& option) { return option.first.starts_with("ld"); });
  return subproblem;
}

void require_few_subproblems(double count) {
  if (count > 65536)
    throw PointUnavailableError(
        SkipCause::memory, "the GPU memory that may be used is too small a share of the problem");
}

std::vector<Subproblem> product_subproblems(const SizedProblem& task, const Product& product,
                                            const PartitionSpec& partition_spec,
                                            Dims (*dims_of)(const Product&)) {
  const Product& p = product.require_valid();
  const Tiling cut =
      partition_spec.in_strips ? strips_of(p, partition_spec) : squares_of(p, partition_spec);
  const auto corner = [&p](const MatrixLayout& layout, std::int64_t row, std::int64_t column) {
    if (layout.transposed) std::swap(row, column);
    return (column * layout.leading + row) * p.element_bytes();
  };
  std::vector<Subproblem> partition;
  for (const OutputTile& patch : cut.patches) {
    for (std::int64_t l = 0; l < p.k; l += cut.depth) {
      Product part = p;
      part.m = std::min(patch.m, p.m - patch.row);
      part.n = std::min(patch.n, p.n - patch.column);
      part.k = std::min(cut.depth, p.k - l);
      Subproblem& subproblem = partition.emplace_back(packed_subproblem(task, dims_of(part)));
      if (l > 0) subproblem.problem.options["beta"] = "1";
      subproblem.slice_offsets = {corner(p.a, patch.row, l), corner(p.b, l, patch.column),
                                  corner(p.c, patch.row, patch.column)};
      if (!partition_spec.in_strips || p.b.transposed || p.n == 1) continue;
      // All k steps of a strip share one slice of B, which consists of whole columns.
      subproblem.problem.options["ldb"] = std::to_string(p.k);
      subproblem.slices = find_workload(task.problem.workload).operands(subproblem.task());
      subproblem.slices[1].width = subproblem.slices[1].pitch;
      subproblem.slice_offsets[1] = corner(p.b, 0, patch.column);
      subproblem.offsets = {0, l * p.element_bytes(), 0};
    }
  }
  return partition;
}

}  // namespace breakeven
