#pragma once

#include "core/workloads/potrf/block_backend.hpp"

namespace breakeven {
class BlasLibrary;
}

namespace breakeven::potrf {

/// The block operations on the CPU. They are synchronous and use the threads of `blas`. Throws
/// PointUnavailableError if `blas` has no LAPACK.
std::shared_ptr<Backend> host_backend(const BlasLibrary& blas);

/// LAPACK's `dpotrf` on the lower triangle. Returns the first column (1-based) with a non-positive
/// pivot, or 0.
class LapackCholesky {
 public:
  explicit LapackCholesky(const BlasLibrary& blas);
  int operator()(View matrix) const;

 private:
  // Fortran passes the string length as a hidden last argument.
  using Routine = void(const char*, const int*, double*, const int*, int*, std::size_t);
  Routine* dpotrf_;
};

}  // namespace breakeven::potrf
