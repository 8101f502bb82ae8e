#pragma once

#include <cusolverDn.h>

#include <vector>

#include "core/workloads/potrf/block_grid.hpp"
#include "cuda/runtime/cuda_stream.hpp"
#include "cuda/runtime/error_check.hpp"

namespace breakeven::cuda {

/// cuSOLVER's Cholesky factorization of a lower triangle.
class CusolverPotrf {
 public:
  CusolverPotrf();

  /// Allocates the workspace for order `n` and leading dimension `leading`. Throws
  /// PointUnavailableError.
  void reserve(potrf::Index n, potrf::Index leading);
  /// `pivot` receives the first column (1-based) with a non-positive pivot, or 0.
  void enqueue(cudaStream_t stream, potrf::View matrix, int* pivot);

 private:
  SharedHandle<cusolverDnHandle_t> handle_;
  std::shared_ptr<int> info_;
  std::shared_ptr<std::byte> workspace_;
  std::size_t workspace_bytes_ = 0;
  std::vector<std::byte> host_workspace_;
};

}  // namespace breakeven::cuda
