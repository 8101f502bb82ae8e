#include <cublas_v2.h>

#include "tests/cuda/fake_cuda/fake_cuda.hpp"

namespace {

template <class T>
cublasStatus_t enqueue_gemm(cublasHandle_t handle, cublasOperation_t transa,
                            cublasOperation_t transb, int m, int n, int k, T alpha, const T* a,
                            int lda, const T* b, int ldb, T beta, T* c, int ldc) {
  using breakeven::test::get_fake_cuda;
  get_fake_cuda().enqueue(
      *reinterpret_cast<cudaStream_t*>(handle), "call", [=, defect = get_fake_cuda().defect()] {
        breakeven::test::plain_gemm(transa == CUBLAS_OP_T, transb == CUBLAS_OP_T, m, n, k, alpha, a,
                                    lda, b, ldb, beta, c, ldc, defect);
      });
  return static_cast<cublasStatus_t>(get_fake_cuda().status_of("cublas"));
}

template <class T>
cublasStatus_t enqueue_gemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n, T alpha,
                            const T* a, int lda, const T* x, T beta, T* y) {
  if (trans == CUBLAS_OP_T) std::swap(m, n);
  return enqueue_gemm(handle, trans, CUBLAS_OP_N, m, 1, n, alpha, a, lda, x, n, beta, y, m);
}

}  // namespace

extern "C" {

// A handle is the place where its stream is kept.
cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  *handle = reinterpret_cast<cublasHandle_t>(new cudaStream_t);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  delete reinterpret_cast<cudaStream_t*>(handle);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  *reinterpret_cast<cudaStream_t*>(handle) = stream;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t /*handle*/, void* /*workspace*/,
                                  std::size_t /*bytes*/) {
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t /*handle*/, cublasMath_t mode) {
  // Any other mode computes something in less than its named precision.
  return mode == CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION ? CUBLAS_STATUS_SUCCESS
                                                                  : CUBLAS_STATUS_NOT_SUPPORTED;
}

cublasStatus_t cublasGetVersion(cublasHandle_t /*handle*/, int* version) {
  *version = CUBLAS_VERSION;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSgemm(cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, int k, const float* alpha,
                           const float* a, int lda, const float* b, int ldb, const float* beta,
                           float* c, int ldc) {
  return enqueue_gemm(handle, transa, transb, m, n, k, *alpha, a, lda, b, ldb, *beta, c, ldc);
}

cublasStatus_t cublasDgemm(cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, int k, const double* alpha,
                           const double* a, int lda, const double* b, int ldb, const double* beta,
                           double* c, int ldc) {
  return enqueue_gemm(handle, transa, transb, m, n, k, *alpha, a, lda, b, ldb, *beta, c, ldc);
}

cublasStatus_t cublasSgemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                           const float* alpha, const float* a, int lda, const float* x,
                           int /*incx*/, const float* beta, float* y, int /*incy*/) {
  return enqueue_gemv(handle, trans, m, n, *alpha, a, lda, x, *beta, y);
}

cublasStatus_t cublasDgemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                           const double* alpha, const double* a, int lda, const double* x,
                           int /*incx*/, const double* beta, double* y, int /*incy*/) {
  return enqueue_gemv(handle, trans, m, n, *alpha, a, lda, x, *beta, y);
}

}  // extern "C"
