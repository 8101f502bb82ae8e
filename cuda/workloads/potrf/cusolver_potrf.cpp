#include "cuda/workloads/potrf/cusolver_potrf.hpp"

#include "cuda/runtime/device_memory.hpp"
#include "cuda/runtime/error_check.hpp"

namespace breakeven::cuda {

CusolverPotrf::CusolverPotrf() : info_(allocate_device_array<int>(1)) {
  cusolverDnHandle_t handle = nullptr;
  check(cusolverDnCreate(&handle), "running Cholesky");
  handle_.reset(handle, cusolverDnDestroy);
}

// The cusolverDnX routines use 64-bit element counts.
void CusolverPotrf::reserve(potrf::Index n, potrf::Index leading) {
  // The size query does not read the matrix, which may not exist yet, so any pointer is valid.
  void* anywhere = info_.get();
  std::size_t device_bytes = 0;
  std::size_t on_host = 0;
  check(cusolverDnXpotrf_bufferSize(handle_.get(), nullptr, CUBLAS_FILL_MODE_LOWER, n, CUDA_R_64F,
                                    anywhere, leading, CUDA_R_64F, &device_bytes, &on_host),
        "running Cholesky");
  if (device_bytes > workspace_bytes_) {
    workspace_ = allocate_device_array<std::byte>(device_bytes);
    workspace_bytes_ = device_bytes;
  }
  if (on_host > host_workspace_.size()) host_workspace_.resize(on_host);
}

void CusolverPotrf::enqueue(cudaStream_t stream, potrf::View matrix, int* pivot) {
  check(cusolverDnSetStream(handle_.get(), stream), "running Cholesky");
  check(
      cusolverDnXpotrf(handle_.get(), nullptr, CUBLAS_FILL_MODE_LOWER, matrix.rows, CUDA_R_64F,
                       matrix.data, matrix.leading, CUDA_R_64F, workspace_.get(), workspace_bytes_,
                       host_workspace_.data(), host_workspace_.size(), info_.get()),
      "running Cholesky");
  check(cudaMemcpyAsync(pivot, info_.get(), sizeof(int), cudaMemcpyDeviceToHost, stream),
        "running cuSOLVER");
}

}  // namespace breakeven::cuda
