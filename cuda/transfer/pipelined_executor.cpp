
#include <algorithm>
#include <exception>

#include "core/analysis/statistics.hpp"
#include "core/model/error.hpp"
#include "cuda/transfer/executor_factory.hpp"

namespace breakeven::cuda {
namespace {

/// One autotuning candidate: an unpartitioned call if `parts` is 0, else `parts` tiles per
/// dimension.
struct PipelineConfig {
  ZeroCopyOperands mapping = ZeroCopyOperands::none;
  int parts = 0;
  bool in_strips = false;
};

constexpr auto pipelines = std::to_array<PipelineConfig>({{},
                                                          {ZeroCopyOperands::outputs},
                                                          {ZeroCopyOperands::all},
                                                          {.parts = 2},
                                                          {.parts = 4},
                                                          {.parts = 8},
                                                          {.parts = 12},
                                                          {.parts = 16},
                                                          {.parts = 4, .in_strips = true},
                                                          {.parts = 8, .in_strips = true}});

/// Excludes configurations that cannot be the fastest at this size, to keep autotuning short.
bool is_viable(const PipelineConfig& pipeline, const ExecutorConfig& config, bool has_pipeline) {
  constexpr double mebibyte = 1 << 20;
  const double bytes = compute_operation_counts(config.task).bytes;
  if (pipeline.parts > 0) {
    return find_workload(config.task.problem.workload).partition != nullptr &&
           (!has_pipeline || bytes >= pipeline.parts * pipeline.parts * mebibyte / 4);
  }
  return pipeline.mapping == ZeroCopyOperands::none ||
         (config.series.host == HostMemoryKind::pinned &&
          bytes <= (pipeline.mapping == ZeroCopyOperands::all ? 2 : 32) * mebibyte);
}

/// Autotunes over the viable configurations once per point, then uses the fastest.
class PipelinedExecutor final : public Executor {
 public:
  explicit PipelinedExecutor(const ExecutorConfig& config)
      : device_state_(config.device_state), key_(&config.series, config.task.size) {
    const auto known = device_state_.tuned.find(key_);
    std::exception_ptr last_error;
    for (std::size_t i = 0; i < pipelines.size(); ++i) {
      if (known != device_state_.tuned.end()
              ? i != known->second
              : !is_viable(pipelines[i], config, !candidates_.empty()))
        continue;
      try {
        candidates_.push_back(
            {i, pipelines[i].parts > 0
                    ? make_tiled_executor(config, pipelines[i].parts, pipelines[i].in_strips)
                    : make_copying_executor(config, pipelines[i].mapping)});
      } catch (const PointUnavailableError&) {
        last_error = std::current_exception();
      }
    }
    if (candidates_.empty()) std::rethrow_exception(last_error);
  }

  void bind(const HostOperands& host) override {
    for (const TuningCandidate& candidate : candidates_) candidate.executor->bind(host);
  }

  void autotune(const AutotuneCallback& should_continue) override {
    if (candidates_.size() > 1) select_fastest(should_continue);
    device_state_.tuned[key_] = candidates_.front().pipeline;
  }

  void poison() override { chosen().poison(); }
  void stage() override { chosen().stage(); }
  void flush_caches() override { chosen().flush_caches(); }
  std::int64_t run() override { return chosen().run(); }
  Timeline timeline() override {
    const std::optional<TimeBreakdown> split = chosen().split();
    if (!split) return chosen().timeline();
    const double computed = split->upload + split->compute;
    return {{Phase::upload, 0, split->upload},
            {Phase::compute, split->upload, computed},
            {Phase::download, computed, computed + split->download}};
  }
  std::optional<GpuState> read_gpu_state() override { return chosen().read_gpu_state(); }

 private:
  struct TuningCandidate {
    std::size_t pipeline = 0;
    std::unique_ptr<Executor> executor;
    std::vector<double> seconds;
  };

  Executor& chosen() const { return *candidates_.front().executor; }

  void time_candidates(const AutotuneCallback& should_continue) {
    constexpr double enough_seconds = 0.003;
    double spent = 0;
    double min_seconds = HUGE_VAL;
    for (int round = 0; round < 4 || (round < 10 && spent < enough_seconds); ++round) {
      for (TuningCandidate& candidate : candidates_) {
        candidate.executor->stage();
        const double seconds =
            measure_duration([&candidate] { candidate.executor->run(); }).count();
        // The first round is a warm-up, and counts only if no time is left for a second.
        if (round == 1) candidate.seconds.clear();
        candidate.seconds.push_back(seconds);
        if (round > 0) spent += seconds;
        min_seconds = std::min(min_seconds, seconds);
        if (!should_continue(min_seconds)) return;
      }
    }
  }

  void select_fastest(const AutotuneCallback& should_continue) {
    time_candidates(should_continue);
    std::erase_if(candidates_,
                  [](const TuningCandidate& candidate) { return candidate.seconds.empty(); });
    // Prefer the plain copying executor unless another is 3% faster, so that noise cannot make this
    // mode slower than plain copying.
    const auto score = [](const TuningCandidate& candidate) {
      return median(candidate.seconds) * (candidate.pipeline == 0 ? 0.97 : 1);
    };
    std::iter_swap(candidates_.begin(),
                   std::ranges::min_element(
                       candidates_, [&](const TuningCandidate& a, const TuningCandidate& b) {
                         return score(a) < score(b);
                       }));
    candidates_.resize(1);
  }

  DeviceState& device_state_;
  DeviceState::PointKey key_;
  std::vector<TuningCandidate> candidates_;
};

}  // namespace

std::unique_ptr<Executor> make_pipelined_executor(const ExecutorConfig& config) {
  return std::make_unique<PipelinedExecutor>(config);
}

}  // namespace breakeven::cuda
