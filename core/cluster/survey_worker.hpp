#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/cluster/communicator.hpp"
#include "core/cluster/watchdog.hpp"
#include "core/io/json.hpp"
#include "core/measure/benchmark_runner.hpp"

namespace breakeven {

/// The worker side of a survey. Rank 0 sends JSON requests to every rank, including itself:
///
///     {"ask": "cards"}                       {"node": ..., "cards": [PCI addresses]}
///     {"ask": "prepare", "plans": [...]}     {"seat": N, "header" or "failure": ...} for each plan
///     {"ask": "measure"}                     {"seat": N, "event": ...} for each event
///
/// Every response ends with {"done": true}. The requests "wait" and "leave" have no response.
class SurveyWorker {
 public:
  using Reply = std::function<void(const Json&)>;

  /// Loads the BLAS library, so it must be constructed before MPI starts its threads.
  SurveyWorker(const std::string& blas_library, RunControl& run_control, Watchdog& watchdog);

  void answer(const Json& ask, const JobInfo& job, const Reply& reply);
  /// Serves rank 0's requests until it sends "leave".
  void follow(Communicator& job);

 private:
  void prepare(const Json& plans, const Reply& reply);
  void measure(const Reply& reply);

  RunControl& run_control_;
  Watchdog& watchdog_;
  std::optional<BenchmarkRunner> runner_;
  std::string runner_error_;
  /// One for each plan; nullopt once that plan has failed.
  std::vector<std::optional<RunHeader>> assignments_;
};

}  // namespace breakeven
