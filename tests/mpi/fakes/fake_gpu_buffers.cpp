// A fake of the CUDA plugin's GPU buffers. Device memory is host memory, and operations run only in
// `synchronize`, so a missing synchronization produces wrong data.
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <utility>

#include "core/cluster/gpu_buffers.hpp"

namespace breakeven {
namespace {

class HostGpu final : public GpuBuffers {
 public:
  GpuInfo info() const override { return {.name = "Stand-in"}; }
  MemoryBlock on_device(std::size_t bytes) override {
    return {static_cast<std::byte*>(std::calloc(bytes, 1)), std::free};
  }
  MemoryBlock pinned(std::size_t bytes) override { return on_device(bytes); }

  void fill(Ints ints, LinearSequence ramp) override {
    queue_.emplace_back([ints, ramp]() mutable {
      for (std::uint32_t& value : ints) value = std::exchange(ramp.start, ramp.start + ramp.step);
    });
  }
  void compare(Ints ints, LinearSequence ramp) override {
    queue_.emplace_back([this, ints, ramp]() mutable {
      for (const std::uint32_t value : ints)
        mismatch_ |= value != std::exchange(ramp.start, ramp.start + ramp.step);
    });
  }
  void copy(Ints from, Ints to) override {
    queue_.emplace_back([from, to] { std::ranges::copy(from, to.begin()); });
  }
  void synchronize() override {
    for (const auto& work : std::exchange(queue_, {})) work();
  }
  bool take_mismatch() override { return std::exchange(mismatch_, false); }

 private:
  std::vector<std::function<void()>> queue_;
  bool mismatch_ = false;
};

}  // namespace
}  // namespace breakeven

extern "C" void breakeven_open_gpu_buffers(int /*device*/,
                                           std::unique_ptr<breakeven::GpuBuffers>& buffers) {
  buffers = std::make_unique<breakeven::HostGpu>();
}

extern "C" void breakeven_list_gpus(std::vector<std::string>& pci_addresses) {
  pci_addresses.emplace_back("0000:00:00.0");
}
