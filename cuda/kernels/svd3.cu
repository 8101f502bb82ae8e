// Each thread decomposes one matrix in about 400 instructions, so the kernels are memory-bound.
// Results are staged in shared memory, so that global stores are coalesced and aligned.
#include <breakeven/svd3_cuda.hpp>
#include <breakeven/svd3_lanes.hpp>
#include <climits>

namespace breakeven {
namespace {

constexpr int warp_size = 32;
constexpr int aos_block = 128;
/// The block size, chosen so that a block's results fit in 48 KiB of shared memory.
template <class T>
constexpr int soa_block = 2048 / sizeof(T);

/// The number of matrices from index `first` to `count`, limited to `maximum`.
__device__ int present(std::size_t first, std::size_t count, int maximum) {
  return static_cast<int>(min(count - first, static_cast<std::size_t>(maximum)));
}

template <class T, int block>
__global__ void __launch_bounds__(block) svd3_of_arrays(Svd3Batch<T> batch) {
  __shared__ T results[svd3_outputs][block];
  const std::size_t first = std::size_t{blockIdx.x} * block;
  const int count = present(first, batch.count, block);
  const int own = threadIdx.x;
  if (own < count) {
    lanes::svd3([&](int k) { return __ldg(batch.matrices + k * batch.stride + first + own); },
                [&](int k, T value) { results[k][own] = value; });
  }
  __syncthreads();

  for (int k = own / warp_size; k < svd3_outputs; k += block / warp_size) {
    T* out = batch.factors + k * batch.stride + first;
    // Align each warp's store to a cache line even if the array is unaligned: 1.6 times as fast.
    const int start = own % warp_size -
                      static_cast<int>(reinterpret_cast<std::size_t>(out) / sizeof(T) % warp_size);
#pragma unroll
    for (int run = 0; run <= block; run += warp_size) {
      if (const int i = start + run; i >= 0 && i < count) out[i] = results[k][i];
    }
  }
}

/// Each warp transposes its own matrices. The strides 9 and 21 are odd, which avoids bank
/// conflicts.
template <class T>
__global__ void __launch_bounds__(aos_block) svd3_of_structures(Svd3Batch<T> batch) {
  __shared__ T tiles[aos_block / warp_size][warp_size * svd3_outputs];
  T* tile = tiles[threadIdx.x / warp_size];
  const int lane = threadIdx.x % warp_size;
  const std::size_t first = std::size_t{blockIdx.x} * aos_block + threadIdx.x - lane;
  if (first >= batch.count) return;
  const int count = present(first, batch.count, warp_size);

  T a[svd3_inputs];
#pragma unroll
  for (int k = 0; k < svd3_inputs; ++k) {
    const int i = k * warp_size + lane;
    a[k] = i < count * svd3_inputs ? __ldg(batch.matrices + first * svd3_inputs + i) : 0;
  }
#pragma unroll
  for (int k = 0; k < svd3_inputs; ++k) tile[k * warp_size + lane] = a[k];
  __syncwarp();
#pragma unroll
  for (int k = 0; k < svd3_inputs; ++k) a[k] = tile[lane * svd3_inputs + k];
  __syncwarp();

  lanes::svd3([&](int k) { return a[k]; },
              [&](int k, T value) { tile[lane * svd3_outputs + k] = value; });
  __syncwarp();
#pragma unroll
  for (int k = 0; k < svd3_outputs; ++k) {
    const int i = k * warp_size + lane;
    if (i < count * svd3_outputs) batch.factors[first * svd3_outputs + i] = tile[i];
  }
}

template <class T>
cudaError_t launch(Svd3Batch<T> batch, cudaStream_t stream) {
  if (!batch.is_valid() || batch.count / aos_block >= INT_MAX) return cudaErrorInvalidValue;
  if (batch.count == 0) return cudaSuccess;
  const bool is_aos = batch.layout == Svd3Layout::aos;
  const unsigned block = is_aos ? aos_block : soa_block<T>;
  void* arguments[] = {&batch};
  return cudaLaunchKernel(is_aos ? svd3_of_structures<T> : svd3_of_arrays<T, soa_block<T>>,
                          static_cast<unsigned>((batch.count - 1) / block + 1), block, arguments, 0,
                          stream);
}

}  // namespace

cudaError_t svd3_async(const Svd3Batch<float>& batch, cudaStream_t stream) {
  return launch(batch, stream);
}

cudaError_t svd3_async(const Svd3Batch<double>& batch, cudaStream_t stream) {
  return launch(batch, stream);
}

}  // namespace breakeven
