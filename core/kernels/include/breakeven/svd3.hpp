// Batched singular value decomposition of 3x3 matrices on the CPU. Link Breakeven::kernels.
//
// A = U diag(s) V^T, where U and V are rotations, s[0] >= s[1] >= |s[2]|, and s[2] has the sign of
// det A. Errors are a few roundoffs of the largest singular value, at any scale. A matrix that
// contains a NaN or an infinity gets NaN results; the other matrices are not affected.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define BREAKEVEN_ANYWHERE __host__ __device__
#else
#define BREAKEVEN_ANYWHERE
#endif

namespace breakeven {

inline constexpr int svd3_inputs = 9;    ///< A, row by row.
inline constexpr int svd3_outputs = 21;  ///< U row by row, then s, then V row by row.

enum class Svd3Layout {
  soa,  ///< Structure of arrays: element k of matrix i is at [k * stride + i].
  aos,  ///< Array of structures: at [9 * i + k] in `matrices`, [21 * i + k] in `factors`.
};

/// `T` is float or double. The two arrays must not overlap.
template <class T>
struct Svd3Batch {
  const T* matrices = nullptr;
  T* factors = nullptr;
  std::size_t count = 0;
  Svd3Layout layout = Svd3Layout::soa;
  /// For `soa`: at least `count`. Access is fastest if all 30 arrays are 64-byte aligned.
  std::size_t stride = count;

  /// Element `k` of matrix `i`, in either layout.
  BREAKEVEN_ANYWHERE const T& entry(std::size_t i, std::size_t k) const {
    return matrices[layout == Svd3Layout::aos ? i * svd3_inputs + k : k * stride + i];
  }
  BREAKEVEN_ANYWHERE T& factor(std::size_t i, std::size_t k) const {
    return factors[layout == Svd3Layout::aos ? i * svd3_outputs + k : k * stride + i];
  }

  bool is_valid() const {
    return count == 0 || (matrices != nullptr && factors != nullptr &&
                          (layout == Svd3Layout::aos || stride >= count));
  }
};

enum class Vectors { none, avx2, avx512 };

/// The widest SIMD instruction set that this CPU supports.
Vectors widest_vectors();

/// Decomposes the matrices in [first, min(last, batch.count)). Single-threaded: to parallelize,
/// give each thread a range, preferably a multiple of 64 matrices. Throws std::invalid_argument if
/// `batch` is invalid or the CPU does not support `vectors`.
template <class T>
void svd3(const Svd3Batch<T>& batch, std::size_t first = 0, std::size_t last = SIZE_MAX,
          Vectors vectors = widest_vectors());

}  // namespace breakeven
