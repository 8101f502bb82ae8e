#pragma once

#include <cstdint>
#include <vector>

#include "core/workloads/potrf/block_grid.hpp"

namespace breakeven::potrf {

enum class Spectrum {
  scattered,  ///< Eigenvalues decay geometrically, in random order: entries of both signs.
  smooth,     ///< The same decay by frequency, as in a covariance: ill-conditioned blocks.
  dominant,   ///< One large eigenvalue: entries of one sign, whose checksums are the largest.
};

/// A symmetric positive definite matrix with known eigenvalues, from `scale / condition` to
/// `scale`.
struct SpdMatrixSpec {
  Index n = 0;
  Spectrum spectrum = Spectrum::scattered;
  double condition = 1;
  double scale = 1;
  std::uint64_t seed = 0;

  /// Both triangles, with leading dimension `n`.
  std::vector<double> matrix() const;
};

/// Draws a random spectrum, a condition number from 1 to 1e10, and a scale from 1e-6 to 1e6.
SpdMatrixSpec draw_matrix_spec(Index n, std::uint64_t seed);

}  // namespace breakeven::potrf
