#include <cstring>

#include "cuda/transfer/executor_factory.hpp"

namespace breakeven::cuda {
namespace {

/// An executor that copies operands explicitly between host and device memory.
class ExplicitCopyExecutor : public DeviceExecutor {
 public:
  // 256 bytes is cudaMalloc's alignment, which cuBLAS needs for its fastest kernels.
  explicit ExplicitCopyExecutor(const ExecutorConfig& config,
                                ZeroCopyOperands mapping = ZeroCopyOperands::none)
      : DeviceExecutor(config, DeviceMemory::Kind::plain, 256, mapping) {}

 protected:
  void upload(std::size_t i, std::int64_t copy = 0) const {
    const Operand& operand = operands()[i];
    context().copy(address(i, copy), operand.pitch, host().inputs[i], operand.pitch, operand,
                   cudaMemcpyHostToDevice);
  }

  /// Uploads the inputs whose `starts_on_device` equals `untimed`.
  void upload_inputs(bool untimed = false) const {
    for (std::size_t i = 0; i < operands().size(); ++i) {
      if (operands()[i].read && !is_mapped(i) && operands()[i].starts_on_device == untimed)
        upload(i);
    }
  }

  void download_outputs(bool untimed = false) const {
    for (std::size_t i = 0; i < operands().size(); ++i) {
      const Operand& operand = operands()[i];
      if (!operand.written || is_mapped(i) || operand.stays_on_device != untimed) continue;
      context().copy(host().outputs[i], operand.pitch, address(i), operand.pitch, operand,
                     cudaMemcpyDeviceToHost);
    }
  }

  bool any_operand(bool Operand::* flag) const { return std::ranges::any_of(operands(), flag); }

  /// Uploads the in-place operands' copies from index `first`, which previous calls overwrote.
  void restore_copies(std::int64_t first) const {
    bool any = false;
    for (std::size_t i = 0; i < operands().size(); ++i) {
      for (std::int64_t copy = first; operands()[i].in_place() && copy < copies(i); ++copy) {
        upload(i, copy);
        any = true;
      }
    }
    if (any) context().synchronize();
  }
};

class CopyInOutExecutor final : public ExplicitCopyExecutor {
 public:
  using ExplicitCopyExecutor::ExplicitCopyExecutor;

  void stage() override {
    restore_copies(1);
    if (any_operand(&Operand::starts_on_device)) {
      upload_inputs(true);
      context().synchronize();
    }
    for (std::size_t i = 0; i < operands().size(); ++i) {
      if (!is_mapped(i) || !operands()[i].in_place()) continue;
      std::memcpy(host().outputs[i], host().inputs[i],
                  static_cast<std::size_t>(operands()[i].extent()));
    }
  }

  void fetch() override {
    if (!any_operand(&Operand::stays_on_device)) return;
    download_outputs(true);
    context().synchronize();
  }

 private:
  void send() override { upload_inputs(); }
  void receive() override { download_outputs(); }
};

class ResidentExecutor final : public ExplicitCopyExecutor {
 public:
  using ExplicitCopyExecutor::ExplicitCopyExecutor;

  void bind(const HostOperands& host) override {
    ExplicitCopyExecutor::bind(host);
    upload_resident_operands();
  }

  void poison() override {
    ExplicitCopyExecutor::poison();
    upload_resident_operands();
  }

  void stage() override {
    if (device_state().resident_operands_invalid) upload_resident_operands();
    restore_copies(0);
  }

  void fetch() override {
    download_outputs();
    context().synchronize();
  }

  std::optional<TimeBreakdown> split() override {
    return TimeBreakdown{.compute = ExplicitCopyExecutor::split()->compute};
  }

 private:
  void upload_resident_operands() const {
    device_state().resident_operands_invalid = false;
    upload_inputs();
    context().synchronize();
  }
};

}  // namespace

std::unique_ptr<Executor> make_copying_executor(const ExecutorConfig& config,
                                                ZeroCopyOperands mapping) {
  return std::make_unique<CopyInOutExecutor>(config, mapping);
}

std::unique_ptr<Executor> make_resident_executor(const ExecutorConfig& config) {
  return std::make_unique<ResidentExecutor>(config);
}

}  // namespace breakeven::cuda
