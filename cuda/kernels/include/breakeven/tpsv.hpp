#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace breakeven {

/// Describes the triangular system in a packed array, like BLAS's uplo, trans and diag.
struct TriangularSystem {
  bool upper = false;       ///< The array holds the upper triangle, column by column.
  bool transposed = false;  ///< Solve with the transpose.
  bool unit = false;        ///< The diagonal is taken to be 1 and is not read.
};

/// The device memory that `tpsv` needs, in either precision.
constexpr std::size_t tpsv_workspace_bytes(int n) {
  return (static_cast<std::size_t>(n) + 1) * sizeof(double);
}

/// Enqueues the solution of op(A) x = b for a packed triangular A of order `n`. `x` contains b and
/// is overwritten; its stride is `incx`, in reverse order if negative. All pointers are device
/// pointers. Concurrent solves each need their own `workspace`, aligned to 8 bytes.
///
/// The result is deterministic, and backward stable for any condition number of A, provided that
/// the diagonal's reciprocals neither overflow nor underflow. As in BLAS, a zero on the diagonal
/// gives infinities or NaN. Returns cudaErrorInvalidValue if `n` is negative or `incx` is 0.
cudaError_t tpsv(TriangularSystem system, int n, const double* packed, double* x, int incx,
                 void* workspace, cudaStream_t stream);
cudaError_t tpsv(TriangularSystem system, int n, const float* packed, float* x, int incx,
                 void* workspace, cudaStream_t stream);

}  // namespace breakeven
