#pragma once

#include <vector>

#include "core/workloads/level2/level2.hpp"

namespace breakeven::test {

/// The workloads that are BLAS or sparse library routines.
inline std::vector<std::string> library_routines() {
  std::vector<std::string> names{"gemm", "gemm-batched", "gemm-complex", "syrk",
                                 "trsm", "axpy",         "csrmv"};
  for (const level2::Routine& routine : level2::routines) names.emplace_back(routine.name);
  return names;
}

/// Option sets that cover every pair of the flags, with varied scalars, padding and bandwidths.
inline std::vector<Options> routine_options() {
  return {{{"batch", "3"}},
          {{"batch", "1"},
           {"transa", "t"},
           {"alpha", "-0.75"},
           {"bandwidth", "1"},
           {"side", "right"},
           {"diag", "unit"}},
          {{"batch", "5"},
           {"uplo", "upper"},
           {"beta", "2.5"},
           {"transb", "t"},
           {"bandwidth", "d"},
           {"diag", "unit"},
           {"density", "1"},
           {"ldb", "d+7"}},
          {{"batch", "2"},
           {"uplo", "upper"},
           {"transa", "t"},
           {"beta", "-1"},
           {"side", "right"},
           {"lda", "d+41"},
           {"ldc", "d+5"},
           {"bandwidth", "d/3"},
           {"density", "0.3"}}};
}

/// A plan of all `library_routines()` in every supported precision, with unequal dimensions.
inline Plan routines_plan(Options options, std::string_view sizes) {
  return {.workloads = library_routines(),
          .precisions = {Precision::fp32, Precision::fp64, Precision::tf32, Precision::fp16,
                         Precision::bf16},
          .shapes = {"d,d/2+3,d/3+1", "d,d/2+3", "d/2+1,d", "d"},
          .sizes = parse_sizes(sizes),
          .options = std::move(options)};
}

}  // namespace breakeven::test
