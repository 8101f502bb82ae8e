#include "core/workloads/gemm/gemm.hpp"

#include <complex>
#include <format>

#include "core/host/blas_library.hpp"
#include "cuda/runtime/error_check.hpp"
#include "cuda/workloads/dispatch.hpp"

namespace breakeven::cuda {
namespace {

cudaDataType data_type(const Product& p) {
  if (p.precision == Precision::fp16) return CUDA_R_16F;
  if (p.precision == Precision::bf16) return CUDA_R_16BF;
  if (p.precision == Precision::fp64) return p.is_complex ? CUDA_C_64F : CUDA_R_64F;
  return p.is_complex ? CUDA_C_32F : CUDA_R_32F;
}

cublasComputeType_t compute_type(Precision precision) {
  if (precision == Precision::tf32) return CUBLAS_COMPUTE_32F_FAST_TF32;
  return precision == Precision::fp64 ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
}

/// Before Ampere, cuBLAS would silently compute TF32 and BF16 in FP32.
void require_tensor_type(Precision precision, int device) {
  if (precision != Precision::tf32 && precision != Precision::bf16) return;
  int major = 0;
  check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device),
        "asking for the GPU's types");
  if (major < 8)
    throw PointUnavailableError(SkipCause::unsupported,
                                std::format("this card has no {}", get_name(precision)));
}

/// Supports every data type and batch size. For real types, only the scalars' real parts are read.
template <class T>
KernelCall typed_gemm_call(const Product& p, cublasHandle_t blas) {
  return [=, alpha = std::complex(static_cast<T>(p.alpha)),
          beta = std::complex(static_cast<T>(p.beta)), type = data_type(p),
          compute = compute_type(p.precision)](OperandPointers x) {
    const auto stride = [](const MatrixLayout& layout) { return layout.leading * layout.columns; };
    const cublasOperation_t op_a = operation(p.a.transposed);
    const cublasOperation_t op_b = operation(p.b.transposed);
    check(p.batch == 1
              ? cublasGemmEx(blas, op_a, op_b, blas_int(p.m), blas_int(p.n), blas_int(p.k), &alpha,
                             x[0], type, blas_int(p.a.leading), x[1], type, blas_int(p.b.leading),
                             &beta, x[2], type, blas_int(p.c.leading), compute, CUBLAS_GEMM_DEFAULT)
              : cublasGemmStridedBatchedEx(
                    blas, op_a, op_b, blas_int(p.m), blas_int(p.n), blas_int(p.k), &alpha, x[0],
                    type, blas_int(p.a.leading), stride(p.a), x[1], type, blas_int(p.b.leading),
                    stride(p.b), &beta, x[2], type, blas_int(p.c.leading), stride(p.c),
                    blas_int(p.batch), compute, CUBLAS_GEMM_DEFAULT),
          "running GEMM");
  };
}

}  // namespace

KernelCall gemm_call(const SizedProblem& task, const CudaStream& context) {
  const Product p = gemm_product(task).require_valid();
  require_tensor_type(p.precision, context.device());
  return dispatch_precision(p.precision, [&]<class T>(T) -> KernelCall {
    if (p.batch > 1 || p.is_complex || is_reduced(p.precision))
      return typed_gemm_call<T>(p, context.blas());
    return [blas = context.blas(), p](OperandPointers x) {
      const auto alpha = static_cast<T>(p.alpha);
      const auto beta = static_cast<T>(p.beta);
      check(routine_for<T>(cublasSgemm, cublasDgemm)(
                blas, operation(p.a.transposed), operation(p.b.transposed), blas_int(p.m),
                blas_int(p.n), blas_int(p.k), &alpha, reinterpret_cast<T*>(x[0]),
                blas_int(p.a.leading), reinterpret_cast<T*>(x[1]), blas_int(p.b.leading), &beta,
                reinterpret_cast<T*>(x[2]), blas_int(p.c.leading)),
            "running GEMM");
    };
  });
}

}  // namespace breakeven::cuda
