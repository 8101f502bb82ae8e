#include "core/cluster/gpu_buffers.hpp"

#include <utility>

#include "cuda/comm/payload_kernels.hpp"
#include "cuda/runtime/device_state.hpp"
#include "cuda/runtime/error_check.hpp"

namespace breakeven::cuda {
namespace {

class CudaBuffers final : public GpuBuffers {
 public:
  explicit CudaBuffers(int device)
      : context_(device), mismatch_(allocate_pinned(sizeof(std::uint32_t))) {
    *mismatch() = 0;
  }

  GpuInfo info() const override {
    return describe_device(context_, get_device_properties(context_));
  }
  MemoryBlock on_device(std::size_t bytes) override { return allocate_plain(bytes); }
  MemoryBlock pinned(std::size_t bytes) override { return allocate_pinned(bytes); }

  void fill(Ints ints, LinearSequence ramp) override {
    check(fill_ramp(ints.data(), ints.size(), ramp.start, ramp.step, context_.stream()),
          "filling a message");
  }

  void compare(Ints ints, LinearSequence ramp) override {
    check(compare_ramp(ints.data(), ints.size(), ramp.start, ramp.step, mismatch(),
                       context_.stream()),
          "reading a message");
  }

  void copy(Ints from, Ints to) override {
    check(cudaMemcpyAsync(to.data(), from.data(), from.size_bytes(), cudaMemcpyDefault,
                          context_.stream()),
          "staging a message");
  }

  void synchronize() override { context_.synchronize(); }
  bool take_mismatch() override { return std::exchange(*mismatch(), 0) != 0; }

 private:
  std::uint32_t* mismatch() const { return reinterpret_cast<std::uint32_t*>(mismatch_.get()); }

  CudaStream context_;
  /// In device-writable pinned host memory, so that verifying a correct message needs no copy.
  MemoryBlock mismatch_;
};

}  // namespace
}  // namespace breakeven::cuda

extern "C" void breakeven_open_gpu_buffers(int device,
                                           std::unique_ptr<breakeven::GpuBuffers>& buffers) {
  buffers = std::make_unique<breakeven::cuda::CudaBuffers>(device);
}

extern "C" void breakeven_list_gpus(std::vector<std::string>& pci_addresses) {
  using namespace breakeven::cuda;
  int count = 0;
  check(cudaGetDeviceCount(&count), "looking for GPUs");
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device), "looking for GPUs");
    pci_addresses.push_back(pci_address(properties));
  }
}
