#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "core/measure/benchmark_target.hpp"
#include "core/measure/hardware/host_operand_pool.hpp"

namespace breakeven {

/// The state shared by all instances of one run.
class SharedMeasurementState {
 public:
  explicit SharedMeasurementState(std::uint64_t seed) : seed_(seed) {}

  /// The verifier of `task`, cached so that all series of the problem share it.
  const Verifier& checker_for(const SizedProblem& task, const HostOperands& host);

  /// Records that the GPU has just run at full load for `duration`.
  void note_full_load(std::chrono::duration<double> duration);
  /// Whether the GPU has been at full load long enough to have lowered its clock to its power
  /// limit.
  bool is_gpu_at_steady_state() const;

 private:
  using Moment = std::chrono::time_point<std::chrono::steady_clock, std::chrono::duration<double>>;

  struct Reference {
    Problem problem;
    std::int64_t size = 0;
    Verifier verifier;
  };

  std::uint64_t seed_;
  std::optional<Reference> reference_;
  Moment loaded_since_;
  Moment loaded_until_;
};

/// Times an executor and verifies its results.
class HardwareInstance final : public BenchmarkInstance {
 public:
  HardwareInstance(SharedMeasurementState& common, HostOperandPool& store, const Series& series,
                   HostAllocationRequest needs, std::unique_ptr<Executor> executor);

  void set_up_operands() override;
  void autotune(const AutotuneCallback& should_continue) override {
    executor_->autotune(should_continue);
  }
  PointVerification verify() override;
  double sample() override;
  std::optional<TimeBreakdown> split() override { return executor_->split(); }
  Timeline timeline() override { return executor_->timeline(); }
  std::optional<GpuState> read_gpu_state() override { return executor_->read_gpu_state(); }

 private:
  double time_iteration();
  void flush_caches();
  bool loads_gpu_fully() const;

  SharedMeasurementState& common_;
  HostOperandPool& store_;
  const Series& series_;
  HostAllocationRequest needs_;
  std::unique_ptr<Executor> executor_;
  HostOperands host_;
  std::chrono::duration<double> last_iteration_time_{};
  std::chrono::duration<double> last_staging_{};
};

}  // namespace breakeven
