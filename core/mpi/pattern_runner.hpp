#pragma once

#include <memory>

#include "core/host/buffer.hpp"
#include "core/mpi/threading_styles.hpp"

namespace breakeven::mpi {

/// Executes commands on one rank, and owns its buffers and its GPU.
class PatternRunner {
 public:
  explicit PatternRunner(const JobInfo& job);

  /// Throws MeasurementError.
  GpuBuffers& gpu();
  /// Throws PointUnavailableError.
  void reserve(const CommCommand& order);
  /// Collective. `reserve(order)` must have succeeded on all ranks. Returns this rank's result.
  CommResult repeat(const CommCommand& order);

 private:
  void require_support(const CommBenchmark& benchmark, std::int64_t size) const;
  CommSchedule build_schedule(const CommCommand& order) const;

  const JobInfo& job_;
  std::unique_ptr<GpuBuffers> gpu_;
  // Each holds the send buffer, then the receive buffer.
  GrowableBuffer host_;
  GrowableBuffer pinned_;
  GrowableBuffer device_buffer_;
};

}  // namespace breakeven::mpi
