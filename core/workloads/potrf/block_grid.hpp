#pragma once

#include <cstdint>

#include "core/util/host_device.hpp"

namespace breakeven::potrf {

using Index = std::int64_t;

inline constexpr double roundoff = 0x1p-53;

/// The half-open range [from, to).
struct Range {
  Index from = 0;
  Index to = 0;

  BREAKEVEN_HOST_DEVICE Index size() const { return to - from; }
  BREAKEVEN_HOST_DEVICE bool contains(Index index) const { return from <= index && index < to; }
};

constexpr Range only(Index index) { return {index, index + 1}; }

/// A column-major matrix in a back end's memory.
struct View {
  double* data = nullptr;
  Index rows = 0;
  Index columns = 0;
  Index leading = 0;

  BREAKEVEN_HOST_DEVICE double* at(Index row, Index column) const {
    return data + row + column * leading;
  }
  View part(Range of_rows, Range of_columns) const {
    return {at(of_rows.from, of_columns.from), of_rows.size(), of_columns.size(), leading};
  }
};

/// The partition of a matrix of order `n` into square blocks. Edge blocks may be smaller.
struct Grid {
  Index n = 0;
  Index block = 1;

  BREAKEVEN_HOST_DEVICE Index count() const { return (n + block - 1) / block; }
  BREAKEVEN_HOST_DEVICE Index start(Index index) const {
    return index * block < n ? index * block : n;
  }
  BREAKEVEN_HOST_DEVICE Index length(Index index) const { return start(index + 1) - start(index); }
  /// The element rows or columns covered by `blocks`.
  BREAKEVEN_HOST_DEVICE Range cover(Range blocks) const {
    return {start(blocks.from), start(blocks.to)};
  }
  /// The blocks from `first` to the last.
  Range onwards(Index first) const { return {first, count()}; }
  View blocks(const View& matrix, Range rows, Range columns) const {
    return matrix.part(cover(rows), cover(columns));
  }
};

}  // namespace breakeven::potrf
