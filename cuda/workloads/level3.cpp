#include "core/host/blas_library.hpp"
#include "core/workloads/syrk/syrk.hpp"
#include "core/workloads/trsm/trsm.hpp"
#include "cuda/runtime/error_check.hpp"
#include "cuda/workloads/dispatch.hpp"

namespace breakeven::cuda {

KernelCall syrk_call(const SizedProblem& task, const CudaStream& context) {
  return dispatch_precision(task.problem.precision, [&]<class T>(T) -> KernelCall {
    return [blas = context.blas(), p = syrk_product(task).require_valid()](OperandPointers x) {
      const auto alpha = static_cast<T>(p.alpha);
      const auto beta = static_cast<T>(p.beta);
      check(routine_for<T>(cublasSsyrk, cublasDsyrk)(
                blas, fill_mode(p.c.upper), operation(p.a.transposed), blas_int(p.n), blas_int(p.k),
                &alpha, reinterpret_cast<T*>(x[0]), blas_int(p.a.leading), &beta,
                reinterpret_cast<T*>(x[1]), blas_int(p.c.leading)),
            "running SYRK");
    };
  });
}

KernelCall trsm_call(const SizedProblem& task, const CudaStream& context) {
  return dispatch_precision(task.problem.precision, [&]<class T>(T) -> KernelCall {
    return [blas = context.blas(), s = Trsm(task).require_valid()](OperandPointers x) {
      const auto alpha = static_cast<T>(s.alpha);
      check(routine_for<T>(cublasStrsm, cublasDtrsm)(
                blas, s.a_is_right ? CUBLAS_SIDE_RIGHT : CUBLAS_SIDE_LEFT, fill_mode(s.a.upper),
                operation(s.a.transposed), diagonal_type(s.a.unit), blas_int(s.b.rows),
                blas_int(s.b.columns), &alpha, reinterpret_cast<T*>(x[0]), blas_int(s.a.leading),
                reinterpret_cast<T*>(x[1]), blas_int(s.b.leading)),
            "running TRSM");
    };
  });
}

}  // namespace breakeven::cuda
