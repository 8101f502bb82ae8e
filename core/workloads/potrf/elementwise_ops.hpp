#pragma once

#include <variant>

#include "core/util/splitmix64.hpp"
#include "core/workloads/potrf/checksums.hpp"

// Functors over `count()` independent items. A back end calls the functor once for each item.
namespace breakeven::potrf {

struct SaveDiagonal {
  View matrix;
  double* diagonal = nullptr;

  Index count() const { return matrix.rows; }
  BREAKEVEN_HOST_DEVICE void operator()(Index item) const {
    diagonal[item] = *matrix.at(item, item);
  }
};

/// Restores `columns` of the original matrix from its upper triangle, which is never written.
struct RestoreColumns {
  View matrix;
  const double* diagonal = nullptr;
  Range columns;

  Index count() const { return (matrix.rows - columns.from) * columns.size(); }
  BREAKEVEN_HOST_DEVICE void operator()(Index item) const {
    const Index height = matrix.rows - columns.from;
    const Index i = columns.from + item % height;
    const Index j = columns.from + item / height;
    if (i >= j) *matrix.at(i, j) = i == j ? diagonal[i] : *matrix.at(j, i);
  }
};

/// Computes `Tolerance::scales`. With A = L L', the squared norm of a checksum row v' L is v' A v,
/// and that of the summed rows is the trace, both within the diagonal block.
struct ComputeToleranceScales {
  Grid grid;
  View original;
  const double* diagonal = nullptr;
  double* scales = nullptr;

  Index count() const { return grid.count(); }
  BREAKEVEN_HOST_DEVICE void operator()(Index block) const {
    const auto width = static_cast<double>(grid.block);
    const double shrink = 1 / (width * width);
    const Index first = grid.start(block);
    const auto length = static_cast<int>(grid.length(block));
    double square = 0;
    for (int i = 0; i < length; ++i) {
      const double* sums = original.at(2 * block, first + i);
      square += diagonal[first + i] + sums[0] + (i + 1) * shrink * sums[1];
    }
    scales[block] = sqrt(fabs(square));
  }
};

/// Verifies that the checksum matrices `credit` and `debit` sum to zero in `block_column`.
struct CompareChecksums {
  View credit;
  View debit;
  Index block_column = 0;
  Tolerance tolerance;
  StepStatus* report = nullptr;

  BREAKEVEN_HOST_DEVICE Index height() const { return 2 * (tolerance.grid.count() - block_column); }
  Index count() const { return height() * tolerance.grid.length(block_column); }
  BREAKEVEN_HOST_DEVICE void operator()(Index item) const {
    const Index row = 2 * block_column + item % height();
    const Index column = tolerance.grid.start(block_column) + item / height();
    const double slack = tolerance.of_matrix(row / 2, column);
    const double rest = *credit.at(row, column) + *debit.at(row, column);
    if (!(fabs(rest) <= (row % 2 == 0 ? slack : tolerance.weighted(slack)))) report->corrupted = 1;
    if (row % 2 == 0 && tolerance.is_marginal(rest, slack)) report->marginal = 1;
  }
};

/// The timed input: symmetric, with seeded entries in (-1, 1) and a diagonal that keeps the
/// condition number near 4.
struct GenerateSpdMatrix {
  View matrix;
  std::uint64_t seed = 0;
  double diagonal = 1;

  Index count() const { return matrix.rows * matrix.rows; }
  BREAKEVEN_HOST_DEVICE void operator()(Index item) const {
    set(item % matrix.rows, item / matrix.rows);
  }
  BREAKEVEN_HOST_DEVICE void set(Index i, Index j) const {
    const auto index =
        static_cast<std::uint64_t>(i > j ? i * matrix.rows + j : j * matrix.rows + i);
    const double entry =
        static_cast<double>(random_bits(random_bits(seed) + index) >> 11 | 1) * 0x1p-52 - 1;
    *matrix.at(i, j) =
        i == j ? diagonal * (entry + 2 + 2 * sqrt(static_cast<double>(matrix.rows))) : entry;
  }
};

/// Random vectors X of +1 and -1, and the products from which (A - L L') X follows. A is the
/// original matrix, in the upper triangle and `diagonal`, and L the factor in the lower triangle.
struct ResidualProbes {
  static constexpr Index probe_count = 8;

  View matrix;
  const double* diagonal = nullptr;
  double* intermediate = nullptr;  ///< L' X, with `probe_count` elements per row.
  double* squares = nullptr;       ///< For each row, the squared norms in (A - L L') X and in A.

  Index count() const { return matrix.rows; }
  /// Bit p is the sign of probe p. The salt separates these from the probes of `Residual`.
  BREAKEVEN_HOST_DEVICE static std::uint64_t get_signs(Index row) {
    return random_bits(static_cast<std::uint64_t>(row) ^ 0xabf7'0000'0000'0000);
  }
  BREAKEVEN_HOST_DEVICE static double apply_sign(std::uint64_t signs, Index probe, double value) {
    return (signs >> probe & 1) != 0 ? value : -value;
  }
};

struct MultiplyProbes : ResidualProbes {
  BREAKEVEN_HOST_DEVICE void operator()(Index column) const {
    double* sums = intermediate + column * probe_count;
    for (Index probe = 0; probe < probe_count; ++probe) sums[probe] = 0;
    for (Index row = column; row < matrix.rows; ++row) {
      const std::uint64_t signs = get_signs(row);
      const double element = *matrix.at(row, column);
      for (Index probe = 0; probe < probe_count; ++probe)
        sums[probe] += apply_sign(signs, probe, element);
    }
  }
};

/// Must run after `MultiplyProbes`.
struct SumResiduals : ResidualProbes {
  BREAKEVEN_HOST_DEVICE void operator()(Index row) const {
    double residuals[probe_count] = {};  // NOLINT(modernize-avoid-c-arrays): also device code
    double matrix_square = 0;
    for (Index column = 0; column < matrix.rows; ++column) {
      const double original = column == row  ? diagonal[row]
                              : column < row ? *matrix.at(column, row)
                                             : *matrix.at(row, column);
      matrix_square += original * original;
      const std::uint64_t signs = get_signs(column);
      const double factor = column <= row ? *matrix.at(row, column) : 0;
      for (Index probe = 0; probe < probe_count; ++probe) {
        residuals[probe] += apply_sign(signs, probe, original) -
                            factor * intermediate[column * probe_count + probe];
      }
    }
    double residual_square = 0;
    for (const double residual : residuals) residual_square += residual * residual;
    squares[2 * row] = residual_square / probe_count;
    squares[2 * row + 1] = matrix_square;
  }
};

using ElementwiseOp =
    std::variant<SaveDiagonal, RestoreColumns, ComputeToleranceScales, CompareChecksums,
                 GenerateSpdMatrix, MultiplyProbes, SumResiduals>;

}  // namespace breakeven::potrf
