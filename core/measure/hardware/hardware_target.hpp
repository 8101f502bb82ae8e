#pragma once

#include <map>
#include <memory>

#include "core/host/blas_library.hpp"
#include "core/host/contention.hpp"
#include "core/measure/hardware/hardware_instance.hpp"
#include "core/model/run.hpp"

namespace breakeven {

/// This machine's CPU and GPU, or a recording's GPU, for the duration of one run.
class HardwareTarget final : public BenchmarkTarget {
 public:
  /// `gpu` and `recording` may be null if no series needs them.
  HardwareTarget(const RunHeader& header, BlasLibrary& blas, Gpu* gpu, const Run* recording);
  ~HardwareTarget() override;

  std::unique_ptr<BenchmarkInstance> create_instance(const Series& series,
                                                     std::int64_t size) override;
  double now() override;
  void idle() override;
  double measure_cpu_contention() override { return contention_.measure(); }

 private:
  HostOperandPool& get_store(HostMemoryKind host);
  /// Reserves the host memory for `series`. Throws PointUnavailableError.
  HostOperandPool& reserve_store(const Series& series, const HostAllocationRequest& needs);

  BlasLibrary& blas_;
  Gpu* gpu_;
  const Run* recording_;
  std::uint64_t seed_;
  /// The memory kind for the operands of series whose `host` is unset.
  HostMemoryKind default_memory_kind_ = HostMemoryKind::pageable;
  std::map<HostMemoryKind, HostOperandPool> stores_;
  ContentionMonitor contention_;
  SharedMeasurementState common_;
};

}  // namespace breakeven
