#include "core/measure/hardware/hardware_target.hpp"

#include <algorithm>

#include "core/measure/hardware/cpu_executor.hpp"
#include "core/measure/recorded_instance.hpp"

namespace breakeven {

HardwareTarget::HardwareTarget(const RunHeader& header, BlasLibrary& blas, Gpu* gpu,
                               const Run* recording)
    : blas_(blas), gpu_(gpu), recording_(recording), seed_(header.plan.seed), common_(seed_) {
  const auto uses = [&header](HostMemoryKind host) {
    return std::ranges::any_of(header.series, [host](const Series& series) {
      return series.origin == DataSource::measured && series.host == host;
    });
  };
  // A workload with `requires_single_call` is uploaded again before every sample, even in
  // `resident` mode.
  const bool restages = std::ranges::any_of(header.series, [](const Series& series) {
    return series.origin == DataSource::measured && series.mode == TransferMode::resident &&
           find_workload(series.problem.workload).requires_single_call;
  });
  if ((uses(HostMemoryKind::pinned) || restages) && !uses(HostMemoryKind::pageable))
    default_memory_kind_ = HostMemoryKind::pinned;
  if (gpu_ != nullptr && header.plan.device_memory)
    gpu_->reset_memory(static_cast<double>(*header.plan.device_memory));
}

HardwareTarget::~HardwareTarget() {
  if (gpu_ != nullptr) gpu_->reset_memory();
}

HostOperandPool& HardwareTarget::get_store(HostMemoryKind host) {
  return stores_.try_emplace(host, host == HostMemoryKind::pinned ? gpu_ : nullptr, seed_)
      .first->second;
}

HostOperandPool& HardwareTarget::reserve_store(const Series& series,
                                               const HostAllocationRequest& needs) {
  try {
    HostOperandPool& store = get_store(series.host.value_or(default_memory_kind_));
    store.reserve(needs);
    return store;
  } catch (const PointUnavailableError&) {
    if (series.host || default_memory_kind_ == HostMemoryKind::pageable) throw;
  }
  // WSL 2 limits pinned memory, and this series does not need it.
  HostOperandPool& store = get_store(HostMemoryKind::pageable);
  store.reserve(needs);
  return store;
}

std::unique_ptr<BenchmarkInstance> HardwareTarget::create_instance(const Series& series,
                                                                   std::int64_t size) {
  if (series.origin != DataSource::measured)
    return make_recorded_instance(recording_, series, size);
  HostAllocationRequest needs{series.computed(), size};
  const SizedProblem task{needs.problem, size, series.impl};
  needs.operands = find_workload(series.problem.workload).operands(task);
  get_store(series.host.value_or(default_memory_kind_)).require_capacity(needs);
  std::unique_ptr<Executor> executor;
  if (series.on_gpu()) {
    executor = gpu_->create_executor(series, size);
  } else {
    warm_up_blas(blas_, CpuExecutor::library_threads(series, blas_));
    auto cpu_executor = std::make_unique<CpuExecutor>(series, task, blas_);
    needs.copies = cpu_executor->copies();
    executor = std::move(cpu_executor);
  }
  HostOperandPool& store = reserve_store(series, needs);
  return std::make_unique<HardwareInstance>(common_, store, series, std::move(needs),
                                            std::move(executor));
}

double HardwareTarget::now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Spins, because a sleeping core lowers its clock frequency and slows the start of the next pass.
void HardwareTarget::idle() {
  for (const double end = now() + 0.001; now() < end;) {
  }
}

}  // namespace breakeven
