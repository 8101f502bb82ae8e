#pragma once

#include <cmath>
#include <cstddef>
#include <memory>
#include <span>

#include "core/measure/hardware/executor.hpp"
#include "core/model/machine_info.hpp"
#include "core/model/series.hpp"

namespace breakeven {

/// The CUDA plugin's interface to one GPU. Any thread may use it, one at a time. Members throw
/// MeasurementError or DeviceLostError.
class Gpu {
 public:
  virtual ~Gpu() = default;

  virtual const GpuInfo& info() const = 0;
  /// Page-locks `memory` until the returned handle is destroyed. Throws PointUnavailableError.
  virtual std::shared_ptr<void> pin(std::span<std::byte> memory) = 0;
  /// Allocates the device memory that the executor needs. Throws PointUnavailableError.
  virtual std::unique_ptr<Executor> create_executor(const Series& series, std::int64_t size) = 0;
  /// Frees the device memory of all executors, and limits later allocations to `limit` bytes.
  virtual void reset_memory(double limit = HUGE_VAL) = 0;
};

/// The plugin's entry point. Throws a MeasurementError that says why the GPU cannot be used.
using OpenGpu = void(int device, std::unique_ptr<Gpu>& gpu);
inline constexpr const char* open_gpu_symbol = "breakeven_open_gpu";

}  // namespace breakeven
