#include "core/workloads/potrf/potrf.hpp"
#include "cuda/workloads/dispatch.hpp"
#include "cuda/workloads/potrf/cuda_block_backend.hpp"
#include "cuda/workloads/potrf/cusolver_potrf.hpp"

namespace breakeven::cuda {

KernelCall potrf_call(const SizedProblem& task, const CudaStream& context) {
  if (task.impl != Implementation::library) {
    return [&context, call = potrf::blocked_call(task, make_cuda_block_backend(context.device()))](
               OperandPointers x) {
      // The back end's streams are not ordered after the upload stream, so wait for the upload.
      context.synchronize();
      call(x);
    };
  }
  const std::int64_t n = task.dims()[0];
  CusolverPotrf solver;
  solver.reserve(n, n);
  return [&context, solver, n](OperandPointers x) mutable {
    int pivot = 0;
    solver.enqueue(context.stream(), potrf::matrix_in(x, n), &pivot);
    context.synchronize();
    potrf::require_definite(pivot);
  };
}

}  // namespace breakeven::cuda
