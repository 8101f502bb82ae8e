#pragma once

#include <cstdint>
#include <vector>

#include "core/measure/hardware/executor.hpp"
#include "core/workloads/workload.hpp"
#include "cuda/runtime/device_state.hpp"

namespace breakeven::cuda {

/// The parameters of an executor. Executors depend only on the operands, not on the workload's
/// type.
struct ExecutorConfig {
  DeviceState& device_state;
  const Series& series;
  SizedProblem task;
  std::vector<Operand> operands;

  std::string_view option(std::string_view name) const {
    return option_value(get_mode_options(series.mode), series.options, name);
  }
};

/// The operands that the GPU accesses directly in pinned host memory instead of in a device copy.
enum class ZeroCopyOperands { none, outputs, all };

/// Base class of the executors that make unpartitioned calls: manages the operands' device
/// addresses and the upload, compute and download phases. An in-place operand has one copy per
/// call, and only the transfers of the first copy are timed.
class DeviceExecutor : public Executor {
 public:
  void bind(const HostOperands& host) override;
  void poison() override;
  void flush_caches() override;
  std::int64_t run() final;
  std::optional<GpuState> read_gpu_state() override {
    return config_.device_state.telemetry.state();
  }
  std::optional<TimeBreakdown> split() override;

 protected:
  /// Throws PointUnavailableError if the operands do not fit in memory.
  DeviceExecutor(const ExecutorConfig& config, DeviceMemory::Kind kind, double alignment,
                 ZeroCopyOperands mapping = ZeroCopyOperands::none);

  /// The upload and download phases of `run`, before and after the calls.
  virtual void send() {}
  virtual void receive() {}

  DeviceState& device_state() const { return config_.device_state; }
  const CudaStream& context() const { return context_; }
  const std::vector<Operand>& operands() const { return config_.operands; }
  const HostOperands& host() const { return host_; }
  bool is_mapped(std::size_t operand) const;
  std::byte* address(std::size_t operand, std::int64_t copy = 0) const;
  std::int64_t copies(std::size_t operand) const;

 private:
  void compute();
  /// Calls `middle` between `send` and `receive`. The transfers run only if `in_graph` matches
  /// whether they belong to the captured graph.
  template <class Middle>
  void between_transfers(bool in_graph, Middle middle);

  ExecutorConfig config_;
  bool uses_graph_;
  const CudaStream& context_;
  KernelCall call_;
  std::int64_t calls_;
  DeviceMemory::Kind kind_;
  ZeroCopyOperands mapping_;
  std::vector<std::size_t> offsets_;
  std::vector<std::size_t> strides_;  ///< Bytes between an operand's copies; 0 unless in place.
  std::vector<std::byte*> mapped_;
  std::size_t bytes_ = 0;
  std::size_t flush_bytes_;  ///< The bytes to write to flush the GPU's L2 cache.
  HostOperands host_;
  std::vector<std::byte*> arguments_;
  SharedHandle<cudaGraphExec_t> graph_;
};

}  // namespace breakeven::cuda
