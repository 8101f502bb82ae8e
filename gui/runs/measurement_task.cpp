#include "gui/runs/measurement_task.hpp"

#include "core/workloads/comm/comm_benchmark.hpp"
#include "gui/runs/mpi_launcher.hpp"
#include "gui/runs/worker_process.hpp"

namespace breakeven::gui {
namespace {

/// Limits worker restarts, so that a recurring GPU error cannot occupy the GPU indefinitely.
constexpr int maxFreshStarts = 3;

/// Completes one run, starting a new worker process whenever the GPU is lost.
class MeasurementTask {
 public:
  MeasurementTask(EventPublisher& feed, LocalResources& home, const LaunchConfig& launchConfig,
                  QString library)
      : publisher_(feed),
        resources_(home),
        launchConfig_(launchConfig),
        library_(std::move(library)) {}

  void start(const Plan& plan) {
    const bool standIn = !launchConfig_.remote() && !is_communication(plan) && plan.gpu &&
                         !plan.device && !resources_.runner.machine().gpu;
    attempt({.plan = plan}, standIn ? &resources_.recordings.covering(plan) : nullptr);
    recover(std::nullopt);
  }

  void goOn(const std::optional<RefinementRange>& refinementRange) {
    attemptRest(refinementRange);
    recover(refinementRange);
  }

 private:
  void attemptRest(const std::optional<RefinementRange>& refinementRange) {
    Run run = publisher_.run();
    const Run* against =
        run.header().recorded ? &resources_.recordings.behind(run.header()) : nullptr;
    attempt({.run = std::move(run), .refinement_range = refinementRange}, against);
  }

  void attempt(WorkerRequest request, const Run* against) {
    end_ = {};
    const auto begin = [this, isNew = !request.run](RunHeader header) {
      isNew ? beginRun(std::move(header)) : publisher_.reopenForAppend();
    };
    const EventSink sink = [this](const Event& event) {
      publisher_.add(event);
      if (const auto* end = std::get_if<RunEnd>(&event)) end_ = *end;
    };
    const Plan& plan = request.run ? request.run->header().plan : request.plan;
    if (is_communication(plan) || launchConfig_.remote() || !library_.isEmpty() ||
        resources_.gpuLost) {
      if (against != nullptr) request.against = *against;
      const QStringList words =
          is_communication(plan)
              ? ranksCommand(launchConfig_, plan, resources_.runner.machine().cpu)
              : launchConfig_.commandLine("stream", library_);
      streamFrom({words, !launchConfig_.remote()}, request, publisher_.runControl(), begin, sink);
      if (end_.outcome == Outcome::interrupted && !publisher_.runControl().stopped())
        publisher_.warn("The measuring process was told to stop, and not by this window.");
      return;
    }
    BenchmarkRunner& runner = resources_.runner;
    if (request.run) runner.check_resumable(request.run->header(), against);
    Run run = request.run ? std::move(*request.run) : Run(runner.prepare(request.plan, against));
    begin(run.header());
    runner.measure(std::move(run), against, publisher_.runControl(), sink,
                   request.refinement_range);
    resources_.gpuLost = end_.gpu_lost;
  }

  void beginRun(RunHeader header) {
    const bool standIn = header.recorded.has_value();
    const std::string noGpu = header.taken.machine.no_gpu;
    publisher_.begin(Run(std::move(header)));
    if (standIn) {
      publisher_.add(
          RunNote{"A recording stands in for the GPU: " + resources_.runner.machine().no_gpu});
    } else if (!noGpu.empty()) {
      publisher_.warn("Only the CPU is measured there: " + noGpu);
    }
  }

  void recover(const std::optional<RefinementRange>& refinementRange) {
    for (int starts = 0; end_.gpu_lost && !publisher_.runControl().stopped(); ++starts) {
      const std::string lost = "The GPU was lost (" + end_.reason + "). ";
      if (starts == maxFreshStarts) {
        return publisher_.warn(lost +
                               "New processes lost it too, so the run ends with what it has.");
      }
      const std::string news = lost + "The results are kept, and a new process carries on.";
      publisher_.add(RunNote{news});
      publisher_.warn(news);
      attemptRest(refinementRange);
    }
  }

  EventPublisher& publisher_;
  LocalResources& resources_;
  const LaunchConfig& launchConfig_;
  const QString library_;
  RunEnd end_;
};

}  // namespace

EventSource measuring(LocalResources& home, LaunchConfig launchConfig, QString library, Plan plan) {
  return [&home, launchConfig = std::move(launchConfig), library = std::move(library),
          plan = std::move(plan)](EventPublisher& feed) {
    MeasurementTask(feed, home, launchConfig, library).start(plan);
  };
}

EventSource continuing(LocalResources& home, LaunchConfig launchConfig,
                       std::optional<RefinementRange> refinementRange, bool finish) {
  return [&home, launchConfig = std::move(launchConfig),
          refinementRange = std::move(refinementRange), finish](EventPublisher& feed) {
    MeasurementTask measurement(feed, home, launchConfig,
                                launchConfig.libraryFor(feed.run().header().taken.machine.blas));
    if (refinementRange) measurement.goOn(refinementRange);
    if (finish && !feed.runControl().stopped()) measurement.goOn(std::nullopt);
  };
}

}  // namespace breakeven::gui
