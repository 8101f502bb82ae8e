#include "core/host/openblas_kernel.hpp"

#include <map>
#include <string>

#include "core/model/enums.hpp"

namespace breakeven {

SimdLevel vector_unit() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq")) {
    return SimdLevel::avx512;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return SimdLevel::avx2;
  if (__builtin_cpu_supports("avx")) return SimdLevel::avx;
#endif
  return SimdLevel::older;
}

std::optional<std::string_view> better_kernel(std::string_view picked, SimdLevel unit) {
  using enum SimdLevel;
  static const std::map<std::string, SimdLevel> needs{
      {"katmai", older},    {"prescott", older},   {"core2", older},   {"penryn", older},
      {"atom", older},      {"dunnington", older}, {"nehalem", older}, {"opteron", older},
      {"barcelona", older}, {"sandybridge", avx},  {"haswell", avx2},  {"zen", avx2}};
  // An unlisted kernel uses AVX-512, or was selected for a CPU that OpenBLAS recognizes.
  const auto found = needs.find(trim_and_lowercase(picked));
  if (found == needs.end() || found->second >= unit) return std::nullopt;
  return unit == avx512 ? "SkylakeX" : unit == avx2 ? "Haswell" : "Sandybridge";
}

}  // namespace breakeven
