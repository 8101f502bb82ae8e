#include "core/workloads/svd3/svd3.hpp"

#include <cusolverDn.h>

#include <algorithm>
#include <breakeven/svd3_cuda.hpp>
#include <map>

#include "cuda/runtime/device_memory.hpp"
#include "cuda/runtime/error_check.hpp"
#include "cuda/workloads/dispatch.hpp"
#include "cuda/workloads/svd3/cusolver_layout.hpp"

namespace breakeven::cuda {
namespace {

/// cuSOLVER's batched Jacobi SVD on one stream. It overwrites its input and uses a different
/// layout, so it runs on copies, one chunk at a time. Copying adds under 1% to a large batch.
template <class T>
class BatchedJacobi {
 public:
  /// One instance per stream, shared by the subproblems of a pipelined call.
  static std::shared_ptr<BatchedJacobi> on(cudaStream_t stream) {
    static std::map<cudaStream_t, std::weak_ptr<BatchedJacobi>> existing;
    std::shared_ptr<BatchedJacobi> jacobi = existing[stream].lock();
    if (!jacobi) existing[stream] = jacobi = std::make_shared<BatchedJacobi>(stream);
    return jacobi;
  }

  explicit BatchedJacobi(cudaStream_t stream) : stream_(stream) {
    constexpr const char* starting = "starting cuSOLVER";
    cusolverDnHandle_t handle = nullptr;
    check(cusolverDnCreate(&handle), starting);
    handle_.reset(handle, cusolverDnDestroy);
    check(cusolverDnSetStream(handle, stream), starting);
    gesvdjInfo_t settings = nullptr;
    check(cusolverDnCreateGesvdjInfo(&settings), starting);
    settings_.reset(settings, cusolverDnDestroyGesvdjInfo);

    numbers_ = allocate_device_array<T>(chunk * (svd3_inputs + svd3_outputs));
    statuses_ = allocate_device_array<int>(chunk);
    const CusolverArrays<T> form = form_for(0, chunk);
    check(routine_for<T>(cusolverDnSgesvdjBatched_bufferSize, cusolverDnDgesvdjBatched_bufferSize)(
              handle, CUSOLVER_EIG_MODE_VECTOR, 3, 3, form.a, 3, form.s, form.u, 3, form.v, 3,
              &work_size_, settings, form.count),
          starting);
    work_ = allocate_device_array<T>(work_size_);
  }

  void enqueue(const Svd3Batch<T>& batch) const {
    constexpr const char* running = "running the batched Jacobi SVD";
    for (std::size_t first = 0; first < batch.count; first += chunk) {
      const CusolverArrays<T> form = form_for(first, std::min(chunk, batch.count - first));
      check(pack_for_solver(batch, form, stream_), running);
      // `statuses_` is not read: a result that has not converged fails verification.
      check(routine_for<T>(cusolverDnSgesvdjBatched, cusolverDnDgesvdjBatched)(
                handle_.get(), CUSOLVER_EIG_MODE_VECTOR, 3, 3, form.a, 3, form.s, form.u, 3, form.v,
                3, work_.get(), work_size_, statuses_.get(), settings_.get(), form.count),
            running);
      check(unpack_from_solver(batch, form, stream_), running);
    }
  }

 private:
  /// Matrices per cuSOLVER call: many times the number that saturates a GPU.
  static constexpr std::size_t chunk = 1 << 15;

  CusolverArrays<T> form_for(std::size_t first, std::size_t count) const {
    T* a = numbers_.get();
    return {first, static_cast<int>(count), a, a + 9 * chunk, a + 18 * chunk, a + 21 * chunk};
  }

  cudaStream_t stream_;
  SharedHandle<cusolverDnHandle_t> handle_;
  SharedHandle<gesvdjInfo_t> settings_;
  std::shared_ptr<T> numbers_;
  std::shared_ptr<int> statuses_;
  std::shared_ptr<T> work_;
  int work_size_ = 0;
};

}  // namespace

KernelCall svd3_call(const SizedProblem& task, const CudaStream& context) {
  return dispatch_precision(task.problem.precision, [&]<class T>(T) -> KernelCall {
    if (task.impl == Implementation::own) {
      return [form = Svd3Storage(task), stream = context.stream()](OperandPointers operands) {
        check(svd3_async(form.on<T>(operands), stream), "running the 3x3 SVD");
      };
    }
    return [form = Svd3Storage(task), jacobi = BatchedJacobi<T>::on(context.stream())](
               OperandPointers operands) { jacobi->enqueue(form.on<T>(operands)); };
  });
}

}  // namespace breakeven::cuda
