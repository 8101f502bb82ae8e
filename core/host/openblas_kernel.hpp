#pragma once

#include <optional>
#include <string_view>

namespace breakeven {

enum class SimdLevel { older, avx, avx2, avx512 };

/// The highest SIMD level that this CPU and its operating system support.
SimdLevel vector_unit();

/// The OPENBLAS_CORETYPE to use if the auto-detected kernel `picked` is below the SIMD level
/// `unit`. Releases that do not recognize a CPU fall back to kernels from 2004, at a quarter of the
/// speed.
std::optional<std::string_view> better_kernel(std::string_view picked, SimdLevel unit);

}  // namespace breakeven
