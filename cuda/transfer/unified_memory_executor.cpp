#include <cstring>

#include "core/host/cache_flush.hpp"
#include "cuda/runtime/error_check.hpp"
#include "cuda/transfer/executor_factory.hpp"

namespace breakeven::cuda {
namespace {

constexpr std::size_t host_page = 4 << 10;
constexpr std::size_t cache_line = 64;
/// Operands are aligned to the driver's migration granularity, so that no two share a block.
constexpr double migration_block = 2 << 20;

class UnifiedMemoryExecutor final : public DeviceExecutor {
 public:
  explicit UnifiedMemoryExecutor(const ExecutorConfig& config)
      : DeviceExecutor(config, DeviceMemory::Kind::managed, migration_block),
        prefetch_(config.option("migration") == "prefetch") {}

  /// Inputs start on the host. All other buffers start on the device, so that they are not migrated
  /// to it.
  void stage() override {
    for_each_copy([this](std::size_t i, std::int64_t copy) {
      if (operands()[i].read) migrate(i, copy, MemoryLocation::host);
    });
    context().synchronize();
    for_each_copy([this](std::size_t i, std::int64_t copy) {
      if (operands()[i].read) std::memcpy(address(i, copy), host().inputs[i], extent(i));
      if (!operands()[i].read || copy > 0) migrate(i, copy, MemoryLocation::device);
    });
    context().synchronize();
  }

  /// The operands are read from managed memory, not from the host's inputs.
  void flush_caches() override {
    DeviceExecutor::flush_caches();
    for (std::size_t i = 0; i < operands().size(); ++i) {
      if (operands()[i].read) evict_from_caches({address(i), extent(i)});
    }
  }

  void fetch() override {
    for (std::size_t i = 0; i < operands().size(); ++i) {
      if (operands()[i].written) std::memcpy(host().outputs[i], address(i), extent(i));
    }
  }

 private:
  enum class MemoryLocation { host, device };

  void send() override {
    for (std::size_t i = 0; prefetch_ && i < operands().size(); ++i) {
      if (operands()[i].read) migrate(i, 0, MemoryLocation::device);
    }
  }

  void receive() override {
    if (!prefetch_) context().synchronize();
    for (std::size_t i = 0; i < operands().size(); ++i) {
      if (!operands()[i].written) continue;
      if (prefetch_) {
        migrate(i, 0, MemoryLocation::host);
      } else {
        touch(i);
      }
    }
  }

  /// Migrates output `i` to the host by reading one byte per page, or one per cache line where the
  /// host accesses GPU memory directly, as on Grace Hopper.
  void touch(std::size_t i) const {
    const volatile std::byte* start = address(i);
    const std::size_t stride =
        device_state().properties.directManagedMemAccessFromHost != 0 ? cache_line : host_page;
    for (std::size_t offset = 0; offset < extent(i); offset += stride) {
      [[maybe_unused]] const std::byte value = start[offset];
    }
  }

  void migrate(std::size_t i, std::int64_t copy, MemoryLocation side) const {
    const int device = context().device();
#if CUDART_VERSION >= 13000
    const cudaMemLocation to{
        side == MemoryLocation::device ? cudaMemLocationTypeDevice : cudaMemLocationTypeHost,
        device};
    const cudaError_t status =
        cudaMemPrefetchAsync(address(i, copy), extent(i), to, 0, context().stream());
#else
    const int to = side == MemoryLocation::device ? device : cudaCpuDeviceId;
    const cudaError_t status =
        cudaMemPrefetchAsync(address(i, copy), extent(i), to, context().stream());
#endif
    check_or_skip(status, "prefetching managed memory");
  }

  template <class Function>
  void for_each_copy(Function function) const {
    for (std::size_t i = 0; i < operands().size(); ++i) {
      for (std::int64_t copy = 0; copy < copies(i); ++copy) function(i, copy);
    }
  }

  std::size_t extent(std::size_t i) const {
    return static_cast<std::size_t>(operands()[i].extent());
  }

  bool prefetch_;
};

}  // namespace

std::unique_ptr<Executor> make_unified_executor(const ExecutorConfig& config) {
  return std::make_unique<UnifiedMemoryExecutor>(config);
}

}  // namespace breakeven::cuda
