#pragma once

#include <optional>

#include "core/cluster/communicator.hpp"
#include "core/cluster/watchdog.hpp"
#include "core/measure/engine.hpp"

/// A communication run. Rank 0 runs the engine, and the other ranks execute its commands.
namespace breakeven {

/// A run with the header for `plan` on `job`, and notes for the user. Throws InputError or
/// MeasurementError.
Run prepare_comm(Communicator& job, Plan plan);

/// Runs `run_engine` across all ranks. Only rank 0 calls it.
void run_comm_coordinator(Communicator& job, Watchdog& watchdog, Run run, RunControl& run_control,
                          const EventSink& sink,
                          const std::optional<RefinementRange>& refinement_range = std::nullopt);
/// Makes `run_comm_worker` return on the other ranks.
void shut_down_comm_workers(Communicator& job);

/// Executes commands until `shut_down_comm_workers`. If `may_pause` is true, the wait for rank 0's
/// next command has no timeout.
void run_comm_worker(Communicator& job, Watchdog& watchdog, bool may_pause);

}  // namespace breakeven
