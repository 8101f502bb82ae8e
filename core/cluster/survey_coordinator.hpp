#pragma once

#include <functional>

#include "core/cluster/communicator.hpp"
#include "core/cluster/watchdog.hpp"
#include "core/model/run.hpp"

namespace breakeven {

class SurveyWorker;

/// The default plan of a survey. `passes` is the number of rounds.
Plan survey_plan();
/// Three sizes: 1/4, 1/2 and all of the default maximum size of `plan`.
SizeSpec survey_sizes(const Plan& plan);

/// Called on rank 0. Measures `plan` once per round on every rank and GPU; ranks that share a node
/// run sequentially. `begin` receives the run before any event. The last event is a RunEnd, unless
/// a rank times out, in which case `watchdog` aborts the job. Throws InputError or
/// MeasurementError.
void run_survey_coordinator(Communicator& job, SurveyWorker& own, const Plan& plan,
                            RunControl& run_control, Watchdog& watchdog,
                            const std::function<void(Run)>& begin, const EventSink& sink);
/// Makes `SurveyWorker::follow` return on the other ranks.
void shut_down_survey_workers(Communicator& job);

}  // namespace breakeven
