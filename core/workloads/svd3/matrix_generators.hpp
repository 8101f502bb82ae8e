#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/workloads/svd3/matrix_parser.hpp"

namespace breakeven {

struct MatrixGenerator {
  std::string_view name;
  /// Generates a matrix that depends only on `index` and `seed`.
  Matrix3 (*member)(std::uint64_t index, std::uint64_t seed);
};

/// The first generator is `random`.
std::span<const MatrixGenerator> matrix_families();

/// The period of the generator `integers`: 5^9, the number of matrices with entries from -2 to 2.
inline constexpr std::int64_t integer_matrices = 1'953'125;

}  // namespace breakeven
