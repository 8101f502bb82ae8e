#pragma once

#include <cublasLt.h>

#include <optional>

#include "core/workloads/potrf/block_grid.hpp"
#include "cuda/runtime/cuda_stream.hpp"

namespace breakeven::cuda {

/// c -= a b' with cuBLAS's 128x128-tile kernel. The default kernel is faster in short bursts, but
/// moves twice the data, which lowers the clock of a power-limited GPU.
class LargeTileGemm {
 public:
  LargeTileGemm();

  /// Returns false and enqueues nothing if no such kernel supports these operands.
  bool enqueue(cudaStream_t stream, potrf::View c, potrf::View a, potrf::View b) const;

 private:
  SharedHandle<cublasLtHandle_t> handle_;
  SharedHandle<cublasLtMatmulDesc_t> product_;
  std::optional<cublasLtMatmulAlgo_t> algorithm_;
};

}  // namespace breakeven::cuda
