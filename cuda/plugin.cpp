#include "core/measure/hardware/gpu.hpp"
#include "core/model/error.hpp"
#include "cuda/runtime/device_info.hpp"
#include "cuda/runtime/error_check.hpp"
#include "cuda/transfer/executor_factory.hpp"

namespace breakeven::cuda {
namespace {

class CudaDevice final : public Gpu {
 public:
  explicit CudaDevice(int device)
      : device_state_(device),
        info_(describe_device(device_state_.context, device_state_.properties)) {
    info_.driver_release = device_state_.telemetry.driver_release();
  }

  const GpuInfo& info() const override { return info_; }

  std::shared_ptr<void> pin(std::span<std::byte> memory) override {
    device_state_.context.make_current();
    check_or_skip(cudaHostRegister(memory.data(), memory.size(), cudaHostRegisterMapped),
                  "pinning host memory");
    return {memory.data(), cudaHostUnregister};
  }

  std::unique_ptr<Executor> create_executor(const Series& series, std::int64_t size) override {
    device_state_.context.make_current();
    device_state_.telemetry.begin_work();
    const SizedProblem task{series.problem, size, series.impl};
    const ExecutorConfig config{device_state_, series, task,
                                find_workload(series.problem.workload).operands(task)};
    if (series.mode == TransferMode::resident) return make_resident_executor(config);
    if (series.mode == TransferMode::pipelined) return make_pipelined_executor(config);
    if (series.mode == TransferMode::zero_copy)
      return make_copying_executor(config, ZeroCopyOperands::all);
    if (series.mode != TransferMode::unified) return make_copying_executor(config);
#ifdef BREAKEVEN_MANAGED_MEMORY
    if (info_.unified_unavailable.empty()) return make_unified_executor(config);
#endif
    throw PointUnavailableError(SkipCause::unsupported,
                                "the mode is unavailable: " + info_.unified_unavailable);
  }

  void reset_memory(double limit) override {
    device_state_.memory.reset_memory(limit);
    device_state_.staging.release();
    device_state_.tuned.clear();
  }

 private:
  DeviceState device_state_;
  GpuInfo info_;
};

}  // namespace
}  // namespace breakeven::cuda

extern "C" void breakeven_open_gpu(int device, std::unique_ptr<breakeven::Gpu>& gpu) {
  gpu = std::make_unique<breakeven::cuda::CudaDevice>(device);
}
