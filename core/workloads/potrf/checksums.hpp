#pragma once

#include <cmath>

#include "core/workloads/potrf/block_grid.hpp"

namespace breakeven::potrf {

/// The status of one block column's step, read by the host. Writers only set fields and never clear
/// them, so concurrent writes are safe.
struct StepStatus {
  int pivot = 0;      ///< The first column of the block (1-based) with a non-positive pivot, or 0.
  int corrupted = 0;  ///< Verification failed and in-place correction was not possible.
  Index corrected_offset = 0;  ///< The offset of a corrected element plus 1, or 0.
  int checksum_replaced = 0;   ///< A checksum itself was corrupted, and was replaced.
  int marginal = 0;  ///< Verification passed, but by too little to prove the factor correct.
};

/// The two checksums of a column of a block. The weights of the second are 1, 2, 3, ...
struct Checksums {
  double plain = 0;
  double weighted = 0;
};

/// A bound on the rounding error between a checksum and the sum of its elements. Every partial sum
/// in column c of block row i is at most `scales[i] * sqrt(diagonal[c])`, regardless of the
/// condition number, and n roundings of such sums accumulate as a random walk.
struct Tolerance {
  Grid grid;
  const double* diagonal = nullptr;  ///< The diagonal of the original matrix.
  const double* scales = nullptr;

  /// Half the relative tolerance of `of_matrix`, so that an error accepted in the factor cannot
  /// cause a false positive in an update.
  BREAKEVEN_HOST_DEVICE double of_factor(Index block_row) const {
    return 2 * sqrt(static_cast<double>(grid.n)) * roundoff * scales[block_row];
  }
  BREAKEVEN_HOST_DEVICE double of_matrix(Index block_row, Index column) const {
    return 2 * of_factor(block_row) * sqrt(fabs(diagonal[column]));
  }
  /// The tolerance grows as sqrt(n), and the residual limit as n. For n < 25, an error within the
  /// tolerance can therefore exceed the residual limit.
  BREAKEVEN_HOST_DEVICE bool is_marginal(double error, double tolerance) const {
    return 25 * error * error > static_cast<double>(grid.n) * tolerance * tolerance;
  }
  BREAKEVEN_HOST_DEVICE double weighted(double plain) const {
    return plain * static_cast<double>(grid.block);
  }
};

/// The stored elements of one column of a block: all, or those from the diagonal down.
struct ColumnSegment {
  double* top = nullptr;
  Range rows;

  /// Partial checksums over every `stride`th row from `offset`, so that threads can split the work.
  template <int stride>
  BREAKEVEN_HOST_DEVICE Checksums sums(int offset) const {
    // Issuing a batch of loads before using any hides memory latency.
    constexpr int batch = 8;
    Checksums total;
    const auto end = static_cast<int>(rows.to);
    int row = static_cast<int>(rows.from) + offset;
    for (; row + (batch - 1) * stride < end; row += batch * stride) {
      Checksums part;
      for (int i = 0; i < batch; ++i) {
        const double element = top[row + i * stride];
        part.plain += element;
        part.weighted += i * stride * element;
      }
      total.plain += part.plain;
      total.weighted += (row + 1) * part.plain + part.weighted;
    }
    for (; row < end; row += stride) {
      total.plain += top[row];
      total.weighted += (row + 1) * top[row];
    }
    return total;
  }

  /// The row of the largest magnitude, where NaN counts as largest.
  BREAKEVEN_HOST_DEVICE Index find_largest_row() const {
    Index found = rows.from;
    for (Index row = rows.from; row < rows.to; ++row) {
      if (top[row] != top[row]) return row;
      if (fabs(top[row]) > fabs(top[found])) found = row;
    }
    return found;
  }

  /// Recomputes element `row` from the plain checksum, if the weighted one then agrees within
  /// `slack`.
  BREAKEVEN_HOST_DEVICE bool rebuild(Index row, const double* stored, double slack) const {
    if (!rows.contains(row)) return false;
    Checksums others;
    for (Index other = rows.from; other < rows.to; ++other) {
      if (other == row) continue;
      others.plain += top[other];
      others.weighted += static_cast<double>(other + 1) * top[other];
    }
    const double element = stored[0] - others.plain;
    const double miss = stored[1] - others.weighted - static_cast<double>(row + 1) * element;
    if (!(fabs(miss) <= slack)) return false;
    top[row] = element;
    return true;
  }
};

/// Sums every column of a range of lower-triangle blocks, and stores or verifies the sums. For each
/// column where `covers` is true, a back end reduces `share` and passes the total to `conclude`.
struct ChecksumPass {
  enum class ChecksumAction {
    record,
    verify_carried,  ///< Against updated checksums, which have accumulated rounding error.
    verify_sealed,   ///< Against checksums computed directly from these elements.
  };

  ChecksumAction action = ChecksumAction::record;
  View matrix;
  Range block_rows;
  Range block_columns;
  /// Whether diagonal blocks are triangles of the factor, or halves of symmetric blocks.
  bool factored = false;
  View checksums;                    ///< Two rows for each block row.
  double* checksums_copy = nullptr;  ///< Optional second checksum matrix that `record` writes.
  Tolerance tolerance;
  Range detect_only_rows;  ///< Block rows in which errors are reported but not corrected.
  StepStatus* report = nullptr;

  BREAKEVEN_HOST_DEVICE Range columns() const { return tolerance.grid.cover(block_columns); }
  BREAKEVEN_HOST_DEVICE bool covers(Index block_row, Index column) const {
    return column < tolerance.grid.start(block_row + 1);
  }

  template <int stride>
  BREAKEVEN_HOST_DEVICE Checksums share(Index block_row, Index column, int offset) const {
    const ColumnSegment segment = get_segment(block_row, column);
    Checksums total = segment.sums<stride>(offset);
    for (int row = offset; !factored && row < segment.rows.from; row += stride) {
      const double mirrored = *matrix.at(column, tolerance.grid.start(block_row) + row);
      total.plain += mirrored;
      total.weighted += (row + 1) * mirrored;
    }
    return total;
  }

  BREAKEVEN_HOST_DEVICE void conclude(Index block_row, Index column, Checksums fresh) const {
    double* stored = checksums.at(2 * block_row, column);
    if (action == ChecksumAction::record) {
      store(stored, fresh);
      if (checksums_copy != nullptr) store(checksums_copy + (stored - checksums.data), fresh);
      return;
    }
    const double slack =
        factored ? tolerance.of_factor(block_row) : tolerance.of_matrix(block_row, column);
    if (fabs(stored[0] - fresh.plain) <= slack &&
        fabs(stored[1] - fresh.weighted) <= tolerance.weighted(slack)) {
      if (tolerance.is_marginal(stored[0] - fresh.plain, slack)) report->marginal = 1;
      return;
    }
    if (detect_only_rows.contains(block_row) ||
        !correct(get_segment(block_row, column), stored, fresh, slack)) {
      report->corrupted = 1;
    }
  }

 private:
  BREAKEVEN_HOST_DEVICE static void store(double* stored, Checksums sums) {
    stored[0] = sums.plain;
    stored[1] = sums.weighted;
  }

  BREAKEVEN_HOST_DEVICE ColumnSegment get_segment(Index block_row, Index column) const {
    const Index top = tolerance.grid.start(block_row);
    return {matrix.at(top, column),
            {column > top ? column - top : 0, tolerance.grid.length(block_row)}};
  }

  /// An error e in row r (1-based) changes the plain checksum by e and the weighted one by r e.
  BREAKEVEN_HOST_DEVICE bool correct(const ColumnSegment& segment, double* stored, Checksums fresh,
                                     double slack) const {
    const double wide_slack = tolerance.weighted(slack);
    const double first = stored[0] - fresh.plain;
    const double second = stored[1] - fresh.weighted;
    const double ratio = second / first;
    if (action == ChecksumAction::verify_sealed &&
        (fabs(first) <= slack || (fabs(second) <= wide_slack && !(fabs(ratio) >= 0.5)))) {
      store(stored, fresh);
      report->checksum_replaced = 1;
      return true;
    }
    Index row = 0;
    if (!(fabs(first) + fabs(second) < HUGE_VAL)) {
      row = segment.find_largest_row();
    } else if (action == ChecksumAction::verify_carried &&
               (fabs(first) <= wide_slack || fabs(ratio - rint(ratio)) > 0.25)) {
      // Accumulated rounding error could locate the wrong row.
      return false;
    } else {
      row = static_cast<Index>(rint(fmin(fmax(ratio, static_cast<double>(segment.rows.from + 1)),
                                         static_cast<double>(segment.rows.to)))) -
            1;
    }
    // The tolerance can mask a second, smaller error. Tighten it where a failed correction only
    // costs a recomputation.
    if (!segment.rebuild(row, stored,
                         action == ChecksumAction::verify_carried ? wide_slack / 8 : wide_slack))
      return false;
    report->corrected_offset = 1 + (segment.top + row - matrix.data);
    return true;
  }
};

}  // namespace breakeven::potrf
