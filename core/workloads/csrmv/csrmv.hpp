#pragma once

#include <cstdint>

#include "core/workloads/workload.hpp"

namespace breakeven {

const Workload& csrmv_workload();

/// y = A x for a sparse A in CSR format, with zero-based 32-bit indices.
struct Csrmv {
  enum OperandIndex : std::size_t { starts, indices, values, x, y };

  explicit Csrmv(const SizedProblem& task);

  std::int64_t nonzeros() const { return rows * per_row; }
  /// Throws PointUnavailableError if `nonzeros()` exceeds the range of 32-bit indices.
  const Csrmv& require_valid() const;

  std::int64_t rows;
  std::int64_t columns;
  std::int64_t per_row;
};

}  // namespace breakeven
