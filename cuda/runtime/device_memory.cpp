#include "cuda/runtime/device_memory.hpp"

#include <format>
#include <stdexcept>

#include "core/host/memory_check.hpp"
#include "core/host/resource_limits.hpp"
#include "core/model/error.hpp"
#include "core/util/units.hpp"
#include "cuda/runtime/error_check.hpp"

namespace breakeven::cuda {

MemoryBlock allocate_plain(std::size_t bytes) {
  void* address = nullptr;
  check(cudaMalloc(&address, bytes), "taking GPU memory");
  return {static_cast<std::byte*>(address), cudaFree};
}

MemoryBlock allocate_pinned(std::size_t bytes) {
  void* address = nullptr;
  check_or_skip(cudaHostAlloc(&address, bytes, cudaHostAllocDefault), "taking pinned memory");
  return {static_cast<std::byte*>(address), cudaFreeHost};
}

namespace {

MemoryBlock allocate_managed([[maybe_unused]] std::size_t bytes) {
#ifdef BREAKEVEN_MANAGED_MEMORY
  void* address = nullptr;
  check_or_skip(cudaMallocManaged(&address, bytes, cudaMemAttachGlobal), "taking managed memory");
  return {static_cast<std::byte*>(address), cudaFree};
#else
  throw std::logic_error("this build leaves out managed memory");
#endif
}

}  // namespace

DeviceMemory::DeviceMemory() : plain_(allocate_plain), managed_(allocate_managed) {}

double DeviceMemory::measure_free_bytes() {
  // CUDA counts managed pages as used only while they are resident on the GPU, and does not report
  // how many are. Reallocate, so that none is.
  const auto managed_bytes = static_cast<double>(managed_.capacity());
  managed_.release();
  managed_.reserve(managed_bytes, 0);
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the GPU's free memory");
  return static_cast<double>(free) - managed_bytes;
}

void DeviceMemory::reserve(Kind kind, double bytes) {
  GrowableBuffer& buffer = kind == Kind::plain ? plain_ : managed_;
  if (buffer.shortfall(bytes) == 0) return;
  const double below_limit = limit_ - static_cast<double>(plain_.capacity() + managed_.capacity()) -
                             buffer.shortfall(bytes);
  if (below_limit < 0) {
    throw PointUnavailableError(
        SkipCause::memory, std::format("it needs {} of GPU memory, and the limit is {}",
                                       format_bytes(limit_ - below_limit), format_bytes(limit_)));
  }
  double spare = std::min(
      below_limit, require_free_memory(buffer.shortfall(bytes), measure_free_bytes(), "GPU"));
  // Managed operands start on the host, where the new allocation has no pages yet.
  if (kind == Kind::managed)
    spare = std::min(spare, require_free_memory(bytes, free_host_bytes(), "host"));
  buffer.reserve(bytes, spare);
}

double DeviceMemory::get_available_bytes() {
  return std::min(limit_ - static_cast<double>(managed_.capacity()),
                  static_cast<double>(plain_.capacity()) +
                      std::floor(require_free_memory(0, measure_free_bytes(), "GPU")));
}

void DeviceMemory::reset_memory(double limit) {
  plain_.release();
  managed_.release();
  limit_ = limit;
}

}  // namespace breakeven::cuda
