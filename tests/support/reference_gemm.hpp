#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

namespace breakeven::test {

enum class InjectedDefect { none, wrong_element, nan, unwritten, tf32 };

/// Rounds to TF32's ten bits of mantissa.
inline float as_tf32(float value) {
  return std::bit_cast<float>((std::bit_cast<std::uint32_t>(value) + 0x1000U) & ~0x1fffU);
}

/// Reference GEMM with an injected `defect`. Every defect except `tf32` affects only one interior
/// element.
template <class T>
void plain_gemm(bool transa, bool transb, std::int64_t m, std::int64_t n, std::int64_t k, T alpha,
                const T* a, std::int64_t lda, const T* b, std::int64_t ldb, T beta, T* c,
                std::int64_t ldc, InjectedDefect defect = InjectedDefect::none) {
  const auto input = [defect](T value) {
    return defect == InjectedDefect::tf32 ? as_tf32(static_cast<float>(value)) : value;
  };
  for (std::int64_t j = 0; j < n; ++j) {
    for (std::int64_t i = 0; i < m; ++i) {
      T sum = 0;
      for (std::int64_t l = 0; l < k; ++l) {
        sum += input(a[transa ? l + i * lda : i + l * lda]) *
               input(b[transb ? j + l * ldb : l + j * ldb]);
      }
      T& result = c[i + j * ldc];
      const InjectedDefect here = i == m / 2 && j == n / 3 ? defect : InjectedDefect::none;
      if (here != InjectedDefect::unwritten) result = alpha * sum + (beta == 0 ? 0 : beta * result);
      if (here == InjectedDefect::wrong_element) result += alpha / 16;
      if (here == InjectedDefect::nan) result = NAN;
    }
  }
}

}  // namespace breakeven::test
