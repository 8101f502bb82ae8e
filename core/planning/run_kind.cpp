#include "core/planning/run_kind.hpp"

#include <format>

#include "core/model/device_location.hpp"
#include "core/model/error.hpp"
#include "core/model/machine_identity.hpp"
#include "core/workloads/comm/comm_benchmark.hpp"

namespace breakeven {

RunKind get_run_kind(const RunHeader& header) {
  if (header.taken.program == gpu_blob_program) return RunKind::imported;
  if (is_communication(header.plan)) return RunKind::communication;
  return is_survey(header) ? RunKind::survey : RunKind::offload;
}

void require_single_process(const Plan& plan) {
  if (is_communication(plan))
    throw InputError("this plan is for several ranks, as in `mpirun -np 2 breakeven comm`");
}

void require_resumable_kind(const RunHeader& header) {
  const RunKind kind = get_run_kind(header);
  if (kind == RunKind::imported) throw InputError("an imported run cannot be resumed");
  if (kind == RunKind::survey) throw InputError("a survey cannot be resumed");
  require_single_process(header.plan);
}

void require_same_machine(const MachineInfo& original, const MachineInfo& current) {
  if (const auto change = find_timing_relevant_change(original, current)) {
    throw InputError(
        std::format("this run was started on another machine or set-up: {} was '{}' and is '{}'",
                    change->key, change->before, change->after));
  }
}

}  // namespace breakeven
