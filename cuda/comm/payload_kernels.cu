#include "cuda/comm/payload_kernels.hpp"

namespace breakeven::cuda {
namespace {

constexpr unsigned ramp_block = 256;
/// Several loads in flight per thread hide memory latency.
constexpr unsigned ints_per_thread = 8;

template <class Use>
__device__ void for_own_ints(std::size_t count, Use use) {
  const std::size_t first = std::size_t{blockIdx.x} * ramp_block * ints_per_thread + threadIdx.x;
#pragma unroll
  for (unsigned turn = 0; turn < ints_per_thread; ++turn) {
    if (const std::size_t i = first + turn * ramp_block; i < count) use(i);
  }
}

__global__ void fill_ramp_kernel(std::uint32_t* ints, std::size_t count, std::uint32_t start,
                                 std::uint32_t step) {
  for_own_ints(count,
               [=](std::size_t i) { ints[i] = start + static_cast<std::uint32_t>(i) * step; });
}

__global__ void compare_ramp_kernel(const std::uint32_t* ints, std::size_t count,
                                    std::uint32_t start, std::uint32_t step,
                                    std::uint32_t* mismatch) {
  std::uint32_t wrong_bits = 0;
  for_own_ints(count, [&](std::size_t i) {
    wrong_bits |= ints[i] ^ (start + static_cast<std::uint32_t>(i) * step);
  });
  if (__syncthreads_or(wrong_bits != 0) != 0 && threadIdx.x == 0) *mismatch = 1;
}

unsigned ramp_blocks(std::size_t count) {
  return static_cast<unsigned>(count / (ramp_block * ints_per_thread) + 1);
}

}  // namespace

cudaError_t fill_ramp(std::uint32_t* ints, std::size_t count, std::uint32_t start,
                      std::uint32_t step, cudaStream_t stream) {
  fill_ramp_kernel<<<ramp_blocks(count), ramp_block, 0, stream>>>(ints, count, start, step);
  return cudaGetLastError();
}

cudaError_t compare_ramp(const std::uint32_t* ints, std::size_t count, std::uint32_t start,
                         std::uint32_t step, std::uint32_t* mismatch, cudaStream_t stream) {
  compare_ramp_kernel<<<ramp_blocks(count), ramp_block, 0, stream>>>(ints, count, start, step,
                                                                     mismatch);
  return cudaGetLastError();
}

}  // namespace breakeven::cuda
