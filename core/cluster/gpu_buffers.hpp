#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/host/buffer.hpp"
#include "core/model/machine_info.hpp"

namespace breakeven {

/// The payload's ints: `start`, `start + step`, and so on, modulo 2^32.
struct LinearSequence {
  std::uint32_t start = 0;
  std::uint32_t step = 1;
};

/// The CUDA plugin's GPU operations for communication benchmarks. They are enqueued in order.
/// Members throw MeasurementError.
class GpuBuffers {
 public:
  using Ints = std::span<std::uint32_t>;

  virtual ~GpuBuffers() = default;

  virtual GpuInfo info() const = 0;
  /// Both throw PointUnavailableError.
  virtual MemoryBlock on_device(std::size_t bytes) = 0;
  virtual MemoryBlock pinned(std::size_t bytes) = 0;

  virtual void fill(Ints on_device, LinearSequence ramp) = 0;
  virtual void compare(Ints on_device, LinearSequence ramp) = 0;
  virtual void copy(Ints from, Ints to) = 0;
  virtual void synchronize() = 0;
  /// Whether a completed `compare` has found a mismatch since the last call.
  virtual bool take_mismatch() = 0;
};

/// The CUDA plugin's entry points for MPI jobs. Both throw MeasurementError.
using OpenGpuBuffers = void(int device, std::unique_ptr<GpuBuffers>& buffers);
using ListGpus = void(std::vector<std::string>& pci_addresses);

/// The PCI addresses of the GPUs visible to this process, by device index. Opens no device.
std::vector<std::string> list_gpus();
/// Assigns the GPUs of a node to its ranks round-robin.
std::unique_ptr<GpuBuffers> open_gpu_buffers(int rank_on_node);

}  // namespace breakeven
