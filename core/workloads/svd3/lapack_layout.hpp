// Conversion between a batch and the LAPACK and cuSOLVER format: column-major matrices, factors
// that may be reflections, and non-negative singular values.
#pragma once

#include <breakeven/svd3.hpp>

namespace breakeven {

/// `m` may be row-major or column-major.
template <class T>
BREAKEVEN_ANYWHERE T determinant3(const T* m) {
  return m[0] * (m[4] * m[8] - m[5] * m[7]) - m[1] * (m[3] * m[8] - m[5] * m[6]) +
         m[2] * (m[3] * m[7] - m[4] * m[6]);
}

template <class T>
BREAKEVEN_ANYWHERE void to_library_form(const Svd3Batch<T>& batch, std::size_t i, T* a) {
  for (int k = 0; k < svd3_inputs; ++k) a[k % 3 * 3 + k / 3] = batch.entry(i, k);
}

/// Converts a reflection U or V to a rotation by negating its last column and the last singular
/// value. LAPACK returns V transposed.
template <class T>
BREAKEVEN_ANYWHERE void from_library_form(const Svd3Batch<T>& batch, std::size_t i, const T* u,
                                          const T* s, const T* v, bool v_is_transposed) {
  const T u_sign = determinant3(u) < 0 ? -1 : 1;
  const T v_sign = determinant3(v) < 0 ? -1 : 1;
  for (int k = 0; k < 9; ++k) {
    const int across = k % 3 * 3 + k / 3;
    batch.factor(i, k) = u[across] * (k % 3 == 2 ? u_sign : 1);
    batch.factor(i, 12 + k) = v[v_is_transposed ? k : across] * (k % 3 == 2 ? v_sign : 1);
  }
  for (int k = 0; k < 3; ++k) batch.factor(i, 9 + k) = s[k] * (k == 2 ? u_sign * v_sign : 1);
}

}  // namespace breakeven
