#pragma once

#include "core/workloads/matrix_layout.hpp"

namespace breakeven {

const Workload& trsm_workload();

/// op(A) X = alpha B, or X op(A) = alpha B, for a triangular A. X overwrites B.
struct Trsm {
  explicit Trsm(const SizedProblem& task);

  /// Throws PointUnavailableError.
  const Trsm& require_valid() const;

  bool a_is_right;
  MatrixLayout b;
  MatrixLayout a;
  double alpha;
};

}  // namespace breakeven
