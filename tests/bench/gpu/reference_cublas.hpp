#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <memory>
#include <stdexcept>
#include <string>

#include "tests/bench/reference_loop.hpp"

namespace breakeven::bench {

inline void must(int status) {
  if (status != 0)
    throw std::runtime_error("a bare CUDA call gave status " + std::to_string(status));
}

/// Plain cuBLAS calls that use no Breakeven code.
struct ReferenceCublas {
  explicit ReferenceCublas(std::size_t count) {
    must(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    must(cublasCreate(&blas));
    must(cublasSetStream(blas, stream));
    for (double** matrix : {&a, &b, &c}) must(cudaMalloc(matrix, count * sizeof(double)));
  }
  ~ReferenceCublas() {
    for (double* matrix : {a, b, c}) cudaFree(matrix);
    cublasDestroy(blas);
    cudaStreamDestroy(stream);
  }

  void dgemm(int m, int n, int k) const {
    const double one = 1;
    const double zero = 0;
    must(cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, a, m, b, k, &zero, c, m));
  }

  cudaStream_t stream = nullptr;
  cublasHandle_t blas = nullptr;
  double* a = nullptr;
  double* b = nullptr;
  double* c = nullptr;
};

/// Random numbers in pinned memory.
inline std::shared_ptr<double> pinned_numbers(std::size_t count) {
  double* numbers = nullptr;
  must(cudaMallocHost(&numbers, count * sizeof(double)));
  fill({numbers, count});
  return {numbers, cudaFreeHost};
}

}  // namespace breakeven::bench
