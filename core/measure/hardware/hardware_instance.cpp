#include "core/measure/hardware/hardware_instance.hpp"

#include <cstring>

#include "core/host/cache_flush.hpp"
#include "core/host/thread_pool.hpp"

namespace breakeven {
namespace {

using namespace std::chrono_literals;

/// With this many calls per iteration, the transfers and a cold first call are negligible.
constexpr std::int64_t many_calls = 64;
/// The idle time after which the GPU is back at its boost clock.
constexpr auto gpu_idle_recovery_time = 5ms;
/// An H200 keeps its boost clock for 80 ms of large GEMMs, and then slows by 10%.
constexpr auto gpu_warmup_time = 120ms;

void poison(std::byte* start, std::int64_t bytes) {
  parallel_for_untimed(bytes, 1.0 / sizeof(double), [start](std::int64_t begin, std::int64_t end) {
    std::memset(start + begin, poison_byte, static_cast<std::size_t>(end - begin));
  });
}

}  // namespace

const Verifier& SharedMeasurementState::checker_for(const SizedProblem& task,
                                                    const HostOperands& host) {
  if (!reference_ || reference_->size != task.size || reference_->problem != task.problem) {
    reference_ = {task.problem, task.size,
                  find_workload(task.problem.workload).verifier(task, host.inputs, seed_)};
  }
  return reference_->verifier;
}

void SharedMeasurementState::note_full_load(std::chrono::duration<double> duration) {
  const Moment now = std::chrono::steady_clock::now();
  if (now - duration - loaded_until_ > gpu_idle_recovery_time) loaded_since_ = now - duration;
  loaded_until_ = now;
}

bool SharedMeasurementState::is_gpu_at_steady_state() const {
  return std::chrono::steady_clock::now() - loaded_until_ < gpu_idle_recovery_time &&
         loaded_until_ - loaded_since_ > gpu_warmup_time;
}

HardwareInstance::HardwareInstance(SharedMeasurementState& common, HostOperandPool& store,
                                   const Series& series, HostAllocationRequest needs,
                                   std::unique_ptr<Executor> executor)
    : common_(common),
      store_(store),
      series_(series),
      needs_(std::move(needs)),
      executor_(std::move(executor)) {}

void HardwareInstance::set_up_operands() {
  host_ = store_.assign_addresses(needs_);
  executor_->bind(host_);
}

PointVerification HardwareInstance::verify() {
  const Verifier& verifier = common_.checker_for({needs_.problem, needs_.size}, host_);
  for (std::size_t i = 0; i < host_.outputs.size(); ++i) {
    if (host_.outputs[i] == nullptr) continue;
    poison(host_.outputs[i], static_cast<std::int64_t>(needs_.operands[i].extent()));
  }
  executor_->poison();
  time_iteration();
  executor_->fetch();
  const VerificationResult finding = verifier(host_.results());
  return {finding.fault ? VerificationStatus::failed : VerificationStatus::passed,
          finding.fault.value_or(""), finding.error};
}

double HardwareInstance::sample() {
  // Warm up: other instances have used the caches, threads and interconnect since the last sample.
  // The cold start is negligible only in an iteration of at least 10 ms or `many_calls` calls.
  if (last_iteration_time_ == 0s || (last_iteration_time_ < 10ms && series_.reuse < many_calls))
    time_iteration();
  // Skip the GPU warm-up if staging takes over 5 ms: the idle GPU returns to its boost clock.
  for (std::chrono::duration<double> spent{};
       spent < gpu_warmup_time && last_iteration_time_ < 4 * gpu_warmup_time &&
       last_staging_ < gpu_idle_recovery_time && loads_gpu_fully() &&
       !common_.is_gpu_at_steady_state();
       spent += last_iteration_time_) {
    time_iteration();
  }
  return time_iteration();
}

bool HardwareInstance::loads_gpu_fully() const {
  return depends_on_reuse(series_.mode) &&
         (series_.mode == TransferMode::resident || series_.reuse >= many_calls) &&
         last_iteration_time_ / series_.reuse.value_or(1) > 250us;
}

void HardwareInstance::flush_caches() {
  executor_->flush_caches();
  for (std::size_t i = 0; i < needs_.operands.size(); ++i) {
    const Operand& operand = needs_.operands[i];
    const auto bytes = static_cast<std::size_t>(get_stride(operand));
    if (operand.read) evict_from_caches({host_.inputs[i], bytes});
    if (operand.written)
      evict_from_caches({host_.outputs[i], bytes * (operand.read ? needs_.copies : 1)});
  }
}

double HardwareInstance::time_iteration() {
  last_staging_ = measure_duration([this] { executor_->stage(); });
  if (series_.cold) flush_caches();
  // In a mode that transfers on every call, `run` makes only one call.
  const std::int64_t required_calls = series_.reuse.value_or(1);
  std::int64_t calls = 0;
  last_iteration_time_ = measure_duration([&] {
    while (calls < required_calls) calls += executor_->run();
  });
  if (loads_gpu_fully()) common_.note_full_load(last_iteration_time_);
  return last_iteration_time_.count() / static_cast<double>(calls);
}

}  // namespace breakeven
