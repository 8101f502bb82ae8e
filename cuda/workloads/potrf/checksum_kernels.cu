#include <algorithm>

#include "cuda/workloads/potrf/kernels.hpp"

namespace breakeven::potrf {
namespace {

constexpr int inspecting_warps = 32;
constexpr int elementwise_thread_count = 128;

// One warp per column of each matrix block. One thread block saturates a multiprocessor with loads.
__global__ __launch_bounds__(inspecting_warps * 32,
                             1) void inspect(const __grid_constant__ ChecksumPass operation) {
  const Index height = operation.block_rows.size();
  const Range columns = operation.columns();
  for (Index item = blockIdx.x * inspecting_warps + threadIdx.y; item < height * columns.size();
       item += gridDim.x * inspecting_warps) {
    const Index block_row = operation.block_rows.from + item % height;
    const Index column = columns.from + item / height;
    if (!operation.covers(block_row, column)) continue;
    Checksums sums = operation.share<32>(block_row, column, static_cast<int>(threadIdx.x));
    for (int distance = 16; distance > 0; distance /= 2) {
      sums.plain += __shfl_down_sync(~0U, sums.plain, distance);
      sums.weighted += __shfl_down_sync(~0U, sums.weighted, distance);
    }
    if (threadIdx.x == 0) operation.conclude(block_row, column, sums);
  }
}

template <class Operation>
__global__ void launch_elementwise(const Operation operation, Index count) {
  const Index item = Index{blockIdx.x} * elementwise_thread_count + threadIdx.x;
  if (item < count) operation(item);
}

unsigned groups_for(Index count, int each) {
  return static_cast<unsigned>((count + each - 1) / each);
}

}  // namespace

void launch_inspection(cudaStream_t stream, const ChecksumPass& inspection,
                       unsigned multiprocessors) {
  const unsigned groups = std::min(
      multiprocessors,
      groups_for(inspection.block_rows.size() * inspection.columns().size(), inspecting_warps));
  inspect<<<groups, dim3(32, inspecting_warps), 0, stream>>>(inspection);
}

void launch_elementwise_kernel(cudaStream_t stream, const ElementwiseOp& operation) {
  std::visit(
      [stream](const auto& operation) {
        launch_elementwise<<<groups_for(operation.count(), elementwise_thread_count),
                             elementwise_thread_count, 0, stream>>>(operation, operation.count());
      },
      operation);
}

}  // namespace breakeven::potrf
