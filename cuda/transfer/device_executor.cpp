#include "cuda/transfer/device_executor.hpp"

#include "core/analysis/statistics.hpp"
#include "cuda/runtime/error_check.hpp"
#include "cuda/workloads/dispatch.hpp"

namespace breakeven::cuda {

DeviceExecutor::DeviceExecutor(const ExecutorConfig& config, DeviceMemory::Kind kind,
                               double alignment, ZeroCopyOperands mapping)
    : config_(config),
      uses_graph_(config.option("graph") == "on"),
      context_(uses_graph_ ? config.device_state.lane(0) : config.device_state.context),
      call_(device_call(config.task, context_)),
      calls_(depends_on_reuse(config.series.mode) ? config.series.reuse.value_or(1) : 1),
      kind_(kind),
      mapping_(mapping),
      offsets_(operands().size()),
      strides_(operands().size()),
      mapped_(operands().size()),
      flush_bytes_(config.series.cold
                       ? 2 * static_cast<std::size_t>(config.device_state.properties.l2CacheSize)
                       : 0),
      arguments_(operands().size()) {
  if (uses_graph_) require_recordable(config.task);
  const auto bytes_for = [&](std::size_t i) {
    return is_mapped(i)
               ? 0
               : aligned(operands()[i].extent(), alignment) * static_cast<double>(copies(i));
  };
  auto total = static_cast<double>(flush_bytes_);
  for (std::size_t i = 0; i < operands().size(); ++i) total += bytes_for(i);
  config_.device_state.memory.reserve(kind, total);
  // In-place operands come last, so that the others have the same offsets in all series of a
  // problem.
  for (const bool in_place : {false, true}) {
    for (std::size_t i = 0; i < operands().size(); ++i) {
      if (operands()[i].in_place() != in_place) continue;
      const auto bytes = static_cast<std::size_t>(bytes_for(i));
      offsets_[i] = bytes_;
      strides_[i] = in_place ? bytes / copies(i) : 0;
      bytes_ += bytes;
    }
  }
}

std::int64_t DeviceExecutor::copies(std::size_t operand) const {
  return operands()[operand].in_place() ? calls_ : 1;
}

bool DeviceExecutor::is_mapped(std::size_t operand) const {
  return mapping_ == ZeroCopyOperands::all ||
         (mapping_ == ZeroCopyOperands::outputs && operands()[operand].written);
}

std::byte* DeviceExecutor::address(std::size_t operand, std::int64_t copy) const {
  if (is_mapped(operand)) return mapped_[operand];
  return config_.device_state.memory.data(kind_) + offsets_[operand] + copy * strides_[operand];
}

template <class Middle>
void DeviceExecutor::between_transfers(bool in_graph, Middle middle) {
  // Prefetching managed memory cannot be captured.
  const bool includes_transfers = in_graph == (uses_graph_ && kind_ == DeviceMemory::Kind::plain);
  if (includes_transfers) send();
  middle();
  if (includes_transfers) receive();
}

void DeviceExecutor::bind(const HostOperands& host) {
  host_ = host;
  for (std::size_t i = 0; i < operands().size(); ++i) {
    if (!is_mapped(i)) continue;
    void* device_pointer = nullptr;
    check(cudaHostGetDevicePointer(&device_pointer, host.results()[i], 0), "mapping host memory");
    mapped_[i] = static_cast<std::byte*>(device_pointer);
  }
  if (uses_graph_)
    graph_ = context().capture([this] { between_transfers(true, [this] { compute(); }); });
}

void DeviceExecutor::poison() {
  context().fill(config_.device_state.memory.data(kind_), poison_byte, bytes_);
}

void DeviceExecutor::flush_caches() {
  if (mapping_ == ZeroCopyOperands::all) device_state().resident_operands_invalid = true;
  context().fill(config_.device_state.memory.data(kind_) + bytes_, 0, flush_bytes_);
}

void DeviceExecutor::compute() {
  for (std::int64_t call = 0; call < calls_; ++call) {
    for (std::size_t i = 0; i < arguments_.size(); ++i) arguments_[i] = address(i, call);
    call_(arguments_);
  }
}

std::int64_t DeviceExecutor::run() {
  between_transfers(false, [this] { uses_graph_ ? context().replay(graph_.get()) : compute(); });
  context().synchronize();
  return calls_;
}

std::optional<TimeBreakdown> DeviceExecutor::split() {
  // Repeat short iterations, which are noisy and cheap, and take the median.
  constexpr std::chrono::milliseconds enough{1};
  constexpr std::size_t max_iterations = 3;
  std::array<std::vector<double>, CudaStream::marks - 1> parts;
  for (std::chrono::duration<double> spent{}; spent < enough && parts[0].size() < max_iterations;) {
    stage();
    spent += measure_duration([this] {
      context().mark(0);
      send();
      context().mark(1);
      compute();
      context().mark(2);
      receive();
      context().mark(3);
      context().synchronize();
    });
    for (std::size_t i = 0; i < parts.size(); ++i) {
      parts[i].push_back(context().seconds_after_mark(i) / static_cast<double>(calls_));
    }
  }
  return TimeBreakdown{median(parts[0]), median(parts[1]), median(parts[2])};
}

}  // namespace breakeven::cuda
