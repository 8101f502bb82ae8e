#include <algorithm>
#include <utility>

#include "cuda/transfer/executor_factory.hpp"
#include "cuda/transfer/staged_copier.hpp"
#include "cuda/workloads/dispatch.hpp"

namespace breakeven::cuda {
namespace {

/// One tile cannot saturate the GPU, so several are computed concurrently.
constexpr std::size_t compute_lanes = 4;

/// Executes a problem tile by tile, with uploads, calls and downloads on separate streams.
class TiledExecutor final : public Executor {
 public:
  TiledExecutor(const ExecutorConfig& config, int parts, bool in_strips)
      : device_state_(config.device_state),
        up_(device_state_.lane(compute_lanes)),
        down_(device_state_.lane(compute_lanes + 1)),
        copier_(device_state_, config.series.host.value_or(HostMemoryKind::pinned), up_, down_,
                timeline_recorder_) {
    const double budget = device_state_.memory.get_available_bytes();
    // Leave space for two slices of each operand, so that one transfers while the other is in use.
    const PartitionSpec partition_spec{
        parts, budget / (2 * static_cast<double>(config.operands.size())) - 256, in_strips};
    const std::vector<Subproblem> subproblems =
        find_workload(config.task.problem.workload).partition(config.task, partition_spec);
    // Strips are large: with more than 2 compute streams, the last downloads would all start late.
    schedule_ =
        schedule_subproblems(config.operands, subproblems, budget, in_strips ? 2 : compute_lanes);
    device_state_.memory.reserve(DeviceMemory::Kind::plain,
                                 static_cast<double>(schedule_.device_bytes));
    for (std::size_t i = 0; i < subproblems.size(); ++i) {
      calls_.push_back(device_call(subproblems[i].task(config.task.impl),
                                   device_state_.lane(schedule_.steps[i].lane)));
      signals_.push_back({create_event(), create_event(), create_event()});
    }
  }

  void bind(const HostOperands& host) override { copier_.bind(host); }

  void poison() override {
    device_state_.context.fill(device_state_.memory.data(DeviceMemory::Kind::plain), poison_byte,
                               schedule_.device_bytes);
  }

  void stage() override { device_state_.resident_operands_invalid = true; }

  std::int64_t run() override {
    unsignalled_downloads_.clear();
    for (std::size_t i = 0; i < schedule_.steps.size(); ++i) take_step(i);
    copier_.finish();
    return 1;
  }

  Timeline timeline() override {
    timeline_recorder_.emplace(up_);
    run();
    return std::exchange(timeline_recorder_, std::nullopt)->timeline();
  }

  std::optional<GpuState> read_gpu_state() override { return device_state_.telemetry.state(); }

 private:
  cudaEvent_t signal_of(const Dependency& dependency) const {
    return signals_[dependency.step][static_cast<std::size_t>(dependency.phase)].get();
  }

  void await(const CudaStream& lane, const std::vector<Dependency>& dependencies) {
    for (const Dependency& dependency : dependencies) {
      if (dependency.phase == Phase::download &&
          std::ranges::contains(unsignalled_downloads_, dependency.step)) {
        copier_.flush_downloads();
        signal_downloads();
      }
      lane.await(signal_of(dependency));
    }
  }

  void signal_downloads() {
    for (const std::size_t step : std::exchange(unsignalled_downloads_, {}))
      down_.signal(signal_of({step, Phase::download}));
  }

  void take_step(std::size_t index) {
    const TileStep& step = schedule_.steps[index];
    await(up_, step.before_uploads);
    for (const SliceCopy& move : step.uploads) copier_.upload(move);
    if (!step.uploads.empty()) up_.signal(signal_of({index, Phase::upload}));

    const CudaStream& lane = device_state_.lane(step.lane);
    await(lane, step.before_computing);
    arguments_.clear();
    for (const std::size_t offset : step.arguments)
      arguments_.push_back(device_state_.memory.data(DeviceMemory::Kind::plain) + offset);
    timed(timeline_recorder_, Phase::compute, lane, [&] { calls_[index](arguments_); });
    lane.signal(signal_of({index, Phase::compute}));

    for (const SliceCopy& move : step.downloads)
      copier_.download(move, signal_of({index, Phase::compute}));
    if (!step.downloads.empty()) unsignalled_downloads_.push_back(index);
    if (copier_.has_sent_off_downloads()) signal_downloads();
  }

  DeviceState& device_state_;
  const CudaStream& up_;
  const CudaStream& down_;
  std::optional<TimelineRecorder> timeline_recorder_;
  StagedCopier copier_;
  TileSchedule schedule_;
  std::vector<KernelCall> calls_;
  std::vector<std::array<SharedHandle<cudaEvent_t>, 3>> signals_;
  /// Steps whose downloads are not all enqueued, so their download events are not yet recorded.
  std::vector<std::size_t> unsignalled_downloads_;
  std::vector<std::byte*> arguments_;
};

}  // namespace

std::unique_ptr<Executor> make_tiled_executor(const ExecutorConfig& config, int parts,
                                              bool in_strips) {
  return std::make_unique<TiledExecutor>(config, parts, in_strips);
}

}  // namespace breakeven::cuda
