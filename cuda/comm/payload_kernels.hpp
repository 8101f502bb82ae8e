#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

/// The payload of the communication benchmarks: int `i` is `start + i * step`.
namespace breakeven::cuda {

cudaError_t fill_ramp(std::uint32_t* ints, std::size_t count, std::uint32_t start,
                      std::uint32_t step, cudaStream_t stream);
/// Sets `*mismatch` to 1 if any `ints[i]` differs from `start + i * step`.
cudaError_t compare_ramp(const std::uint32_t* ints, std::size_t count, std::uint32_t start,
                         std::uint32_t step, std::uint32_t* mismatch, cudaStream_t stream);

}  // namespace breakeven::cuda
