#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace breakeven::bench {

/// Enqueues a kernel that only reads 9 floats and writes 21 for each of `count` matrices. `count`
/// must be a multiple of 128. Each warp reads and writes one contiguous range, which is the fastest
/// access pattern.
cudaError_t move_svd3_bytes(const float* in, float* out, std::size_t count);

}  // namespace breakeven::bench
