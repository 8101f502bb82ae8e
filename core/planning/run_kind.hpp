#pragma once

#include "core/model/event.hpp"

namespace breakeven {

enum class RunKind {
  offload,        ///< One process measured a CPU, a GPU or both.
  communication,  ///< `breakeven comm`
  survey,         ///< `breakeven survey`
  imported,       ///< Read from GPU-BLOB's files.
};

RunKind get_run_kind(const RunHeader& header);

/// Throws InputError if `plan` needs several MPI ranks.
void require_single_process(const Plan& plan);

/// Throws InputError unless one process can resume a run of this kind.
void require_resumable_kind(const RunHeader& header);

/// Throws InputError if timings on `current` cannot be added to a run that began on `original`.
void require_same_machine(const MachineInfo& original, const MachineInfo& current);

}  // namespace breakeven
