#pragma once

#include <cstdint>

/// Input that exceeds these limits is rejected immediately. All are far above realistic values.
namespace breakeven::limits {

inline constexpr std::int64_t dimension = 2'147'483'647;  // the maximum index of a 32-bit BLAS
inline constexpr std::int64_t reuse = 1'000'000;
inline constexpr std::int64_t sizes = 1'000'000;  // in a list or a stepped range
inline constexpr std::int64_t series = 20'000;
inline constexpr std::int64_t threads = 4096;
inline constexpr std::int64_t passes = 1000;
inline constexpr std::int64_t formula_length = 200;
inline constexpr int nesting = 32;  // depth of JSON values
inline constexpr std::int64_t plan_bytes = std::int64_t{16} << 20;
inline constexpr std::int64_t file_bytes = std::int64_t{1} << 30;

}  // namespace breakeven::limits
