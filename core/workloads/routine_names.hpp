#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/model/enums.hpp"
#include "core/model/series.hpp"

namespace breakeven {

/// A workload as the user named it: `gemm`, or `dgemm` with BLAS's precision prefix.
struct RoutineName {
  std::string_view workload;
  std::optional<Precision> precision;
};

/// Throws InputError.
RoutineName parse_routine_name(std::string_view text);

/// Also reads `float`, `double`, `half` and their synonyms. Throws InputError.
Precision parse_precision(std::string_view text);

/// Throws InputError if the prefix of `routine` names a precision that is not among `precisions`.
void require_precision(const RoutineName& routine, std::span<const Precision> precisions);

/// The routine's name in exported code and file names: `dgemm`, `tf32_gemm` or `fp64_gemm_batched`.
/// Unlike display text, it is stable across versions.
std::string get_routine_identifier(const Problem& problem);

}  // namespace breakeven
