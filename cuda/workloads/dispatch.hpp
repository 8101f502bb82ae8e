#pragma once

#include "core/workloads/workload.hpp"
#include "cuda/runtime/cuda_stream.hpp"

namespace breakeven::cuda {

/// The GPU call for `task`. It enqueues on `context`, asynchronously except for the calls that
/// `require_recordable` rejects. Throws PointUnavailableError.
KernelCall device_call(const SizedProblem& task, const CudaStream& context);
/// Throws PointUnavailableError if the call for `task` synchronizes, which graph capture forbids.
void require_recordable(const SizedProblem& task);

KernelCall gemm_call(const SizedProblem& task, const CudaStream& context);
KernelCall level2_call(const SizedProblem& task, const CudaStream& context);
KernelCall syrk_call(const SizedProblem& task, const CudaStream& context);
KernelCall trsm_call(const SizedProblem& task, const CudaStream& context);
KernelCall axpy_call(const SizedProblem& task, const CudaStream& context);
KernelCall csrmv_call(const SizedProblem& task, const CudaStream& context);
KernelCall svd3_call(const SizedProblem& task, const CudaStream& context);
KernelCall potrf_call(const SizedProblem& task, const CudaStream& context);

constexpr cublasOperation_t operation(bool transposed) {
  return transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
}

constexpr cublasFillMode_t fill_mode(bool upper) {
  return upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
}

constexpr cublasDiagType_t diagonal_type(bool unit) {
  return unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
}

/// Returns `single` if `T` is float, and `twice` otherwise.
template <class T, class Single, class Double>
constexpr auto routine_for(Single single, Double twice) {
  if constexpr (std::is_same_v<T, float>) {
    return single;
  } else {
    return twice;
  }
}

}  // namespace breakeven::cuda
