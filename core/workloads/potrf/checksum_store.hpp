#pragma once

#include "core/workloads/potrf/block_backend.hpp"

namespace breakeven::potrf {

/// The ABFT checksums of a matrix during its factorization, and the operations on them. Ranges are
/// in blocks. A verification writes its result to `report`, and corrects errors in place where that
/// is safe.
class ChecksumStore {
 public:
  /// The number of doubles of back-end memory that a ChecksumStore needs.
  static Index footprint(const Grid& grid);

  /// If `seals` is true, each finished block column is re-encoded; otherwise the original checksums
  /// are updated throughout. `memory` must hold `footprint(grid)` doubles.
  ChecksumStore(Backend& backend, const Grid& grid, View matrix, double* memory, bool seals);

  void save_diagonal(StreamId lane);
  void encode(StreamId lane, Range columns);
  /// Call after the first `encode` of all columns and before any verification.
  void compute_tolerance_scales(StreamId lane);
  /// Restores `columns` of the original matrix, but not their checksums.
  void restore(StreamId lane, Range columns);

  /// Applies the update of `column` by the finished columns `sources` to its checksums.
  void update_checksums_for_update(StreamId lane, Index column, Range sources);
  void update_checksums_for_solve(StreamId lane, Index column);
  void reencode(StreamId lane, Range columns);

  void check_updated(StreamId lane, Range rows, Index column, StepStatus* report);
  /// Verifies the solve by multiplying the re-encoded checksums by the diagonal block. Unlike
  /// comparing solved checksums, this needs no larger tolerance if that block is ill-conditioned.
  void check_solved(StreamId lane, Index column, StepStatus* report);
  void check_finished(StreamId lane, Range rows, Range columns, Range detect_only_rows,
                      StepStatus* report);
  /// Compares the checksums of L L' with those of the original matrix. Corrects nothing.
  void verify_factorization(StreamId lane, StepStatus* report);

  /// Estimates |A - L L'| / |A| in the Frobenius norm, without the checksums. All streams must be
  /// idle. Throws PointUnavailableError.
  double estimate_residual(StreamId lane);

  /// The address of the checksum currently in use. `which` is 0 (plain) or 1 (weighted).
  double* checksum(Index block_row, Index column, Index which, bool finished) const;

 private:
  View rows_from(const View& checksums, Index first, Range columns) const;
  const View& of_factor() const { return seals_ ? sealed_ : carried_; }
  ChecksumPass inspection(ChecksumPass::ChecksumAction action, const View& checksums, Range rows,
                          Range columns) const;
  void multiply_back(StreamId lane, Index column);

  Backend& backend_;
  Grid grid_;
  View matrix_;
  bool seals_;
  View original_;
  View carried_;
  View sealed_;
  View product_;
  double* diagonal_;
  double* scales_;
  Tolerance tolerance_;
};

}  // namespace breakeven::potrf
