#pragma once

#include "core/workloads/potrf/cholesky.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {

const Workload& potrf_workload();

namespace potrf {

Implementation get_implementation(AbftScheme protection);

/// The synchronous call of any implementation except `library`. Throws PointUnavailableError.
KernelCall blocked_call(const SizedProblem& task, const std::shared_ptr<Backend>& backend);

/// A view of the only operand, in host or device memory.
View matrix_in(OperandPointers operands, Index n);

/// Throws a MeasurementError that names the column, unless `pivot` is 0.
void require_definite(Index pivot);

}  // namespace potrf
}  // namespace breakeven
