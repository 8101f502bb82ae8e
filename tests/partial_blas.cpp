#include <cstdio>
#include <cstdlib>

#include "tests/support/reference_gemm.hpp"

// A CBLAS library with one routine, which is wrong if BREAKEVEN_WRONG_BLAS is set. With
// BREAKEVEN_TRACE_BLAS it prints M, and skips large products.
extern "C" void cblas_dgemm(int /*order*/, int transa, int transb, int m, int n, int k,
                            double alpha, const double* a, int lda, const double* b, int ldb,
                            double beta, double* c, int ldc) {
  using breakeven::test::InjectedDefect;
  constexpr int transposed = 112;
  if (std::getenv("BREAKEVEN_TRACE_BLAS") != nullptr) {
    std::fprintf(stderr, "%d ", m);
    if (m > 100) return;
  }
  breakeven::test::plain_gemm(
      transa == transposed, transb == transposed, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc,
      std::getenv("BREAKEVEN_WRONG_BLAS") != nullptr ? InjectedDefect::wrong_element
                                                     : InjectedDefect::none);
}

// Under the name of OpenBLAS it stands for the serial build.
extern "C" int openblas_get_parallel() { return 0; }
