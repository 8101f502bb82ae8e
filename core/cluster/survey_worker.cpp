#include "core/cluster/survey_worker.hpp"

#include "core/cluster/gpu_buffers.hpp"
#include "core/io/run_file.hpp"

namespace breakeven {
namespace {

/// Ignores errors, which are reported when a plan is prepared.
std::vector<std::string> gpus_or_none() {
  try {
    return list_gpus();
  } catch (const MeasurementError&) {
    return {};
  }
}

}  // namespace

SurveyWorker::SurveyWorker(const std::string& blas_library, RunControl& run_control,
                           Watchdog& watchdog)
    : run_control_(run_control), watchdog_(watchdog) {
  try {
    runner_.emplace(blas_library);
  } catch (const std::runtime_error& error) {
    runner_error_ = error.what();
  }
}

void SurveyWorker::prepare(const Json& plans, const Reply& reply) {
  for (const Json& plan : plans) {
    Json answer{{"seat", assignments_.size()}};
    std::optional<RunHeader>& assignment = assignments_.emplace_back();
    try {
      if (!runner_) throw MeasurementError(runner_error_);
      assignment = runner_->prepare(plan.get<Plan>());
      answer["header"] = serialize_header(*assignment);
    } catch (const std::runtime_error& error) {
      answer["failure"] = error.what();
    }
    reply(answer);
  }
}

void SurveyWorker::measure(const Reply& reply) {
  for (std::size_t assignment = 0; assignment < assignments_.size(); ++assignment) {
    if (!assignments_[assignment]) continue;
    bool failed = false;
    runner_->measure(Run(*assignments_[assignment]), nullptr, run_control_,
                     [&](const Event& event) {
                       if (const auto* end = std::get_if<RunEnd>(&event))
                         failed = end->outcome == Outcome::failed;
                       reply({{"seat", assignment}, {"event", serialize_event(event)}});
                     });
    if (failed) assignments_[assignment].reset();
  }
  // OpenBLAS's workers spin for 80 ms after their last call, on cores that the next rank needs.
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
}

void SurveyWorker::answer(const Json& ask, const JobInfo& job, const Reply& reply) {
  const Reply watched_reply = [&](const Json& letter) {
    reply(letter);
    watchdog_.renew();
  };
  // Extra time, so that rank 0, which can name the unresponsive rank, times out first.
  watchdog_.watch("in its own turn", watchdog_.timeout() / 3, [&] {
    if (ask["ask"] == "cards") reply({{"node", job.node_name}, {"cards", gpus_or_none()}});
    if (ask["ask"] == "prepare") prepare(ask["plans"], watched_reply);
    if (ask["ask"] == "measure") measure(watched_reply);
  });
  reply({{"done", true}});
}

void SurveyWorker::follow(Communicator& job) {
  for (;;) {
    const Json ask =
        watchdog_.watch("while this one waited for rank 0", watchdog_.timeout() / 3,
                        [&job] { return parse_json(job.receive(Seconds::max())->text); });
    if (ask["ask"] == "leave") return;
    if (ask["ask"] == "wait") continue;
    answer(ask, job.info(), [&job](const Json& letter) { job.post(0, dump_json(letter)); });
  }
}

}  // namespace breakeven
