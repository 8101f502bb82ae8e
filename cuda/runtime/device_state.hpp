#pragma once

#include <deque>
#include <map>
#include <string>

#include "core/host/thread_pool.hpp"
#include "core/model/series.hpp"
#include "cuda/runtime/cuda_stream.hpp"
#include "cuda/runtime/device_info.hpp"
#include "cuda/runtime/device_memory.hpp"
#include "cuda/runtime/nvml_monitor.hpp"

namespace breakeven::cuda {

/// The state shared by all executors on one device.
struct DeviceState {
  /// A series of the current run, and a size.
  using PointKey = std::pair<const Series*, std::int64_t>;

  explicit DeviceState(int device);

  /// Additional stream `index`, created on first use. Each has its own cuBLAS workspace, which both
  /// graph capture and concurrent calls require.
  const CudaStream& lane(std::size_t index);

  CudaStream context;
  cudaDeviceProp properties;
  NvmlMonitor telemetry;
  DeviceMemory memory;
  /// True if another executor may have overwritten the resident operands in `memory`.
  bool resident_operands_invalid = false;
  /// The pinned staging buffer for transfers of pageable operands.
  GrowableBuffer staging;
  ThreadPool thread_pool;
  /// The index of the fastest `pipelined` configuration for each point of this run.
  std::map<PointKey, std::size_t> tuned;

 private:
  std::deque<CudaStream> lanes_;
};

}  // namespace breakeven::cuda
