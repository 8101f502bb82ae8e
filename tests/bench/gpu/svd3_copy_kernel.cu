#include "tests/bench/gpu/svd3_copy_kernel.hpp"

namespace breakeven::bench {
namespace {

__global__ void move_numbers(const float* __restrict__ in, float* __restrict__ out) {
  const std::size_t lane = threadIdx.x % 32;
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x - lane;
  float numbers[9];
#pragma unroll
  for (int k = 0; k < 9; ++k) numbers[k] = in[first * 9 + k * 32 + lane];
#pragma unroll
  for (int k = 0; k < 21; ++k) out[first * 21 + k * 32 + lane] = numbers[k % 9];
}

}  // namespace

cudaError_t move_svd3_bytes(const float* in, float* out, std::size_t count) {
  move_numbers<<<static_cast<unsigned>(count / 128), 128>>>(in, out);
  return cudaGetLastError();
}

}  // namespace breakeven::bench
