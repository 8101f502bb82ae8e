#include "core/cluster/comm_runner.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <format>
#include <set>
#include <utility>

#include "core/cluster/comm_strategy.hpp"
#include "core/cluster/gpu_buffers.hpp"
#include "core/host/host_info.hpp"
#include "core/model/error.hpp"
#include "core/planning/comm_plan.hpp"
#include "core/planning/plan_expansion.hpp"
#include "core/report/format.hpp"
#include "core/util/limits.hpp"

namespace breakeven {
namespace {

/// Ranks exit a barrier a few microseconds apart, which is negligible in a sample of this length.
constexpr double sample_seconds = 400e-6;
/// A repetition of this many seconds needs no warm-up: the wait before it does not slow it.
constexpr double long_repetition = 5e-3;

/// A Xeon's last-level cache needs up to 20 repetitions to warm up on a buffer of many MiB, and the
/// first are 25% slower. The buffers of repetitions under 2 ms fit in the inner caches, and those
/// of repetitions over 10 ms fit in no cache.
int settling_repetitions(double seconds) {
  return seconds < 2e-3 || seconds > 10e-3 ? 0 : static_cast<int>(std::min(20.0, 0.1 / seconds));
}

std::string during(const CommCommand& order) {
  return std::format("during {} at size {}", order.benchmark.name(), order.size);
}

/// The watchdog's expected duration of `order`, before any measurement exists.
double guessed_seconds(const CommCommand& order) {
  return std::min(10.0, 1e-8 * order.benchmark.message_ints(order.size));
}

/// A failure on one rank leaves the others blocked in MPI, so it aborts the job.
CommResult execute_or_abort(Communicator& job, const Watchdog& watchdog, const CommCommand& order) {
  try {
    return job.execute_command(order);
  } catch (const MeasurementError& failure) {
    watchdog.abort_job(std::format("{} ({})", failure.what(), during(order)));
    throw;
  }
}

class CommTarget final : public BenchmarkTarget {
 public:
  CommTarget(Communicator& job, Watchdog& watchdog, std::uint64_t seed)
      : job_(job), watchdog_(watchdog), next_repetition_(static_cast<std::uint32_t>(seed)) {}

  std::unique_ptr<BenchmarkInstance> create_instance(const Series& series,
                                                     std::int64_t size) override;
  double now() override {
    return Seconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  }
  void idle() override { std::this_thread::yield(); }

  CommResult give(CommCommand order, double expected_seconds) {
    order.first = next_repetition_;
    next_repetition_ += order.warm_ups + order.repeats;
    return watchdog_.watch(during(order), Seconds(expected_seconds), [&] {
      return execute_or_abort(job_, watchdog_, job_.broadcast_command(order));
    });
  }

  /// Records the pattern and size of `order` as cached. Returns whether they changed.
  bool update_cached_point(const CommCommand& order) {
    const std::pair use{order.benchmark.pattern, order.size};
    return std::exchange(cached_, use) != use;
  }

 private:
  Communicator& job_;
  Watchdog& watchdog_;
  std::uint32_t next_repetition_;
  std::pair<CommPattern, std::int64_t> cached_;
  /// The minimum seconds of one repetition, by series and size.
  std::map<std::pair<const Series*, std::int64_t>, double> min_seconds_by_point_;
};

class CommInstance final : public BenchmarkInstance {
 public:
  CommInstance(CommTarget& target, const CommCommand& order, double& min_seconds)
      : target_(target), order_(order), min_seconds_by_point_(min_seconds) {}

  PointVerification verify() override {
    CommCommand order = order_;
    order.benchmark.touches = true;
    order.repeats = 1;
    const CommResult report = target_.give(order, guessed_seconds(order));
    min_seconds_by_point_ = report.seconds;
    return {report.error_message.empty() ? VerificationStatus::passed : VerificationStatus::failed,
            report.error_message};
  }

  double sample() override {
    for (;;) {
      order_.warm_ups = min_seconds_by_point_ < long_repetition ? 1 : 0;
      order_.repeats =
          static_cast<int>(std::clamp(sample_seconds / min_seconds_by_point_ + 1, 1.0, 1e5));
      const CommResult report = repeat(std::min(min_seconds_by_point_, 1e3));
      const double seconds = std::max(report.seconds / order_.repeats, 1e-9);
      const bool is_surprise = seconds < min_seconds_by_point_ / 2;
      min_seconds_by_point_ = std::min(min_seconds_by_point_, seconds);
      if (report.seconds <= sample_seconds / 2 && is_surprise) continue;
      if (!target_.update_cached_point(order_) || !settle(seconds)) return seconds;
    }
  }

  std::string fault_in_samples() override { return fault_; }

 private:
  CommResult repeat(double expected_seconds) {
    CommResult report = target_.give(order_, expected_seconds);
    if (fault_.empty()) fault_ = report.error_message;
    return report;
  }

  /// Warms up the last-level cache. Returns whether any repetitions were needed.
  bool settle(double seconds) {
    order_.repeats = settling_repetitions(seconds);
    if (order_.repeats > 0) repeat(order_.repeats * seconds);
    return order_.repeats > 0;
  }

  CommTarget& target_;
  CommCommand order_;
  double& min_seconds_by_point_;
  std::string fault_;
};

std::unique_ptr<BenchmarkInstance> CommTarget::create_instance(const Series& series,
                                                               std::int64_t size) {
  CommCommand order{CommCommand::Kind::reserve, get_comm_benchmark(series), size};
  if (const CommResult report = give(order, guessed_seconds(order)); !report.error_message.empty())
    throw PointUnavailableError(report.cause, report.error_message);
  order.kind = CommCommand::Kind::repeat;
  return std::make_unique<CommInstance>(
      *this, order,
      min_seconds_by_point_.try_emplace({&series, size}, sample_seconds).first->second);
}

int default_threads(const JobInfo& info) {
  const char* requested = std::getenv("OMP_NUM_THREADS");
  if (requested == nullptr || *requested == '\0') return std::max(1, info.min_cores);
  return static_cast<int>(
      parse_count("OMP_NUM_THREADS", split(requested, ',')[0], limits::threads));
}

void describe_job(const JobInfo& info, std::int64_t nodes, MachineInfo& machine) {
  machine.environment["MPI library"] = info.library;
  machine.environment["MPI ranks"] =
      std::format("{} on {}", format_count(info.ranks(), "rank"), format_count(nodes, "node"));
  machine.environment["MPI binding"] =
      std::format("{}, {} for each rank", info.bound ? "bound" : "not bound",
                  info.min_cores == 0 ? "less than a core" : format_count(info.min_cores, "core"));
  machine.environment["MPI thread level"] =
      std::array{"single", "funnelled", "multiple"}[static_cast<std::size_t>(info.thread_level)];
}

}  // namespace

Run prepare_comm(Communicator& job, Plan plan) {
  const JobInfo& info = job.info();
  plan.reuse = {1};
  plan.options["ranks"] = std::to_string(info.ranks());
  if (plan.threads.empty()) plan.threads = {default_threads(info)};
  RunHeader header{.taken = {describe_host(), utc_now(), program_version()},
                   .series = expand_series(plan, 1)};
  const auto any = [&header](auto test) {
    return std::ranges::any_of(
        header.series, [&](const Series& series) { return test(get_comm_benchmark(series)); });
  };
  plan.gpu = any([](const CommBenchmark& benchmark) { return uses_gpu(benchmark.style); });
  if (plan.gpu) header.taken.machine.gpu = job.gpu();
  header.plan = plan;
  const auto nodes = std::ssize(std::set(info.nodes.begin(), info.nodes.end()));
  describe_job(info, nodes, header.taken.machine);

  Run run(header);
  if (const int threads = *std::ranges::max_element(plan.threads); threads > info.min_cores) {
    run.add(RunNote{std::format(
        "Threads share cores, so these times are mostly the scheduler's. Give each rank {} "
        "(mpirun --map-by slot:PE={}, or srun -c {}).",
        format_count(threads, "core"), threads, threads)});
  }
  if (plan.gpu && std::ranges::count(info.nodes, 0) > std::ssize(list_gpus()))
    run.add(
        RunNote{"Ranks share a card and take turns on it, which adds to the GPU styles' times."});
  if (nodes == 1 && any([](const CommBenchmark& one) { return takes_groups(one.pattern); })) {
    run.add(RunNote{
        "All ranks are on one node, so the multi-pair patterns pair its first half of the ranks "
        "with its second."});
  }
  return run;
}

void run_comm_coordinator(Communicator& job, Watchdog& watchdog, Run run, RunControl& run_control,
                          const EventSink& sink,
                          const std::optional<RefinementRange>& refinement_range) {
  CommTarget target(job, watchdog, run.header().plan.seed);
  run_engine(std::move(run), target, run_control, sink, refinement_range, CommStrategy());
}

void shut_down_comm_workers(Communicator& job) { job.broadcast_command({}); }

void run_comm_worker(Communicator& job, Watchdog& watchdog, bool may_pause) {
  // Extra time, so that rank 0, which has the results, times out first.
  const Seconds slack = watchdog.timeout() / 3;
  for (;;) {
    const CommCommand order =
        watchdog.watch("while this one waited for rank 0", may_pause ? Seconds(HUGE_VAL) : slack,
                       [&job] { return job.broadcast_command({}); });
    if (order.kind == CommCommand::Kind::finish) return;
    watchdog.watch(during(order), slack, [&] { return execute_or_abort(job, watchdog, order); });
  }
}

}  // namespace breakeven
