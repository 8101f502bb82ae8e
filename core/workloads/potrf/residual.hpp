#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/workloads/potrf/block_grid.hpp"

namespace breakeven::potrf {

/// A factor is accepted if its residual is at most `residual_multiple` * n * `roundoff`.
inline constexpr double residual_multiple = 4;

double residual_limit(Index n);

/// Estimates |A - L L'| / |A| in the Frobenius norm from random probes. It is independent of the
/// factorization and its checksums, and reads every element of the factor.
class Residual {
 public:
  /// `matrix` is symmetric with leading dimension `n`, and is not referenced after construction.
  Residual(const double* matrix, Index n, std::uint64_t seed);

  /// Reads the lower triangle of `factor`. The result is not finite if any element is not.
  double of(const double* factor) const;

 private:
  using Probes = std::vector<std::array<double, 4>>;

  Index n_;
  Probes probes_;
  Probes expected_;
  double norm_ = 0;
};

}  // namespace breakeven::potrf
