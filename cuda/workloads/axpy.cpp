#include "core/host/blas_library.hpp"
#include "core/workloads/matrix_layout.hpp"
#include "cuda/runtime/error_check.hpp"
#include "cuda/workloads/dispatch.hpp"

namespace breakeven::cuda {

KernelCall axpy_call(const SizedProblem& task, const CudaStream& context) {
  return dispatch_precision(task.problem.precision, [&]<class T>(T) -> KernelCall {
    return [blas = context.blas(), n = blas_int(task.dims()[0]),
            alpha = static_cast<T>(get_scalar_option(task, "alpha"))](OperandPointers at) {
      check(routine_for<T>(cublasSaxpy, cublasDaxpy)(blas, n, &alpha, reinterpret_cast<T*>(at[0]),
                                                     1, reinterpret_cast<T*>(at[1]), 1),
            "running AXPY");
    };
  });
}

}  // namespace breakeven::cuda
