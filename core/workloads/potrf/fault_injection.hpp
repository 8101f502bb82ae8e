#pragma once

#include <optional>
#include <random>

#include "core/workloads/potrf/block_grid.hpp"

namespace breakeven::potrf {

/// When within a step a bit flips.
enum class FaultPhase {
  stored,         ///< Before the step's verification, anywhere in the lower triangle.
  before_update,  ///< In an input of the update, between its verification and its use.
  update,         ///< In the output of the update.
  before_solve,   ///< In the block column, between its verification and its factorization.
  factor,         ///< In the output of the diagonal block's factorization.
  solve,          ///< In the output of the triangular solve.
};

enum class FaultKind { storage, computing };

constexpr FaultKind get_fault_kind(FaultPhase phase) {
  return phase == FaultPhase::update || phase == FaultPhase::factor || phase == FaultPhase::solve
             ? FaultKind::computing
             : FaultKind::storage;
}

/// One flipped bit.
struct Fault {
  /// The block column in progress. `Grid::count()` means before the final verification.
  Index step = 0;
  FaultPhase phase = FaultPhase::stored;
  Index row = 0;
  Index column = 0;
  int bit = 0;  ///< 0 to 51 are the mantissa, 52 to 62 the exponent, and 63 is the sign.
  /// If true, corrupts one of the element's two checksums instead, selected by `row % 2`.
  bool in_checksum = false;
};

/// The blocks that a fault in a given phase can corrupt, limited to the lower triangle.
struct FaultRegion {
  Range rows;
  Range columns;

  bool empty() const { return rows.size() <= 0 || columns.size() <= 0; }
};

FaultRegion exposure(const Grid& grid, Index step, FaultPhase phase);

/// Draws the phase, step, element and bit uniformly. One fault in eight targets a checksum.
Fault draw_fault(const Grid& grid, std::optional<FaultKind> kind, std::mt19937_64& random);

}  // namespace breakeven::potrf
