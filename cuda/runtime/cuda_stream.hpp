#pragma once

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <array>
#include <functional>
#include <memory>
#include <type_traits>

#include "core/workloads/workload.hpp"

namespace breakeven::cuda {

/// A reference-counted CUDA or library handle, destroyed with its last owner.
template <class Handle>
using SharedHandle = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// An event for synchronization only, with timing disabled.
SharedHandle<cudaEvent_t> create_event();
bool is_event_complete(cudaEvent_t signal);
/// An event with timing enabled.
SharedHandle<cudaEvent_t> create_timing_event();
/// Both events must be complete.
double seconds_between(cudaEvent_t start, cudaEvent_t end);

/// A CUDA stream on one device, with a cuBLAS handle bound to it.
class CudaStream {
 public:
  /// The number of timing events that delimit an iteration's upload, compute and download phases.
  static constexpr std::size_t marks = 4;

  /// If `workspace_bytes` is 0, cuBLAS manages its own workspace. `urgent` selects high priority.
  explicit CudaStream(int device, std::size_t workspace_bytes = 0, bool urgent = false);

  int device() const { return device_; }
  cudaStream_t stream() const { return stream_.get(); }
  cublasHandle_t blas() const { return blas_.get(); }

  /// Makes `device()` current for the calling thread.
  void make_current() const;
  void synchronize() const;
  void signal(cudaEvent_t event) const;
  void await(cudaEvent_t event) const;
  /// Enqueues a copy of the operand's columns, without the padding between them.
  void copy(void* to, std::int64_t to_pitch, const void* from, std::int64_t from_pitch,
            const Operand& operand, cudaMemcpyKind kind) const;
  /// Synchronous memset of device memory.
  void fill(void* start, int value, std::size_t bytes) const;

  /// Captures the work that `enqueue` submits to this stream, as a graph for `replay`.
  SharedHandle<cudaGraphExec_t> capture(const std::function<void()>& enqueue) const;
  void replay(cudaGraphExec_t graph) const;

  void mark(std::size_t index) const { signal(events_[index].get()); }
  /// The time from timing event `index` to `index + 1`. Both must be complete.
  double seconds_after_mark(std::size_t index) const;

 private:
  int device_;
  int longest_pitch_ = 0;  ///< The maximum pitch of a 2D copy, in bytes.
  SharedHandle<cudaStream_t> stream_;
  std::shared_ptr<void> workspace_;
  SharedHandle<cublasHandle_t> blas_;
  std::array<SharedHandle<cudaEvent_t>, marks> events_;
};

}  // namespace breakeven::cuda
