// Batched singular value decomposition of 3x3 matrices on the GPU. Link Breakeven::cuda_kernels.
// svd3.hpp describes the results and the layouts.
#pragma once

#include <cuda_runtime_api.h>

#include <breakeven/svd3.hpp>

namespace breakeven {

/// Enqueues the decomposition of `batch`, whose arrays must be device-accessible. It needs no
/// workspace and can be captured in a graph. Returns cudaErrorInvalidValue if `batch` is invalid.
cudaError_t svd3_async(const Svd3Batch<float>& batch, cudaStream_t stream);
cudaError_t svd3_async(const Svd3Batch<double>& batch, cudaStream_t stream);

}  // namespace breakeven
