#include "cuda/runtime/device_info.hpp"

#include <filesystem>
#include <format>
#include <fstream>

#include "cuda/runtime/error_check.hpp"

namespace breakeven::cuda {
namespace {

constexpr const char* describing = "asking the GPU what it is";

/// Reads the PCIe link and NUMA node from sysfs. Virtual machines often omit both.
void describe_link(const cudaDeviceProp& properties, GpuInfo& info) {
  const std::filesystem::path directory = "/sys/bus/pci/devices/" + pci_address(properties);
  // Use the maximum link speed, since an idle GPU lowers the current one.
  double speed = 0;
  int width = 0;
  if (std::ifstream(directory / "max_link_speed") >> speed &&
      std::ifstream(directory / "current_link_width") >> width) {
    info.link = std::format("PCIe x{}, up to {} GT/s", width, speed);
  }
  if (int node = -1; std::ifstream(directory / "numa_node") >> node && node >= 0)
    info.numa_node = node;
}

std::string find_unified_unavailable_reason([[maybe_unused]] const cudaDeviceProp& properties) {
#ifdef BREAKEVEN_MANAGED_MEMORY
  return properties.concurrentManagedAccess != 0
             ? ""
             : "this system cannot share managed memory between the CPU and the GPU";
#else
  return "this build leaves out managed memory";
#endif
}

}  // namespace

cudaDeviceProp get_device_properties(const CudaStream& context) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, context.device()), describing);
  return properties;
}

std::string pci_address(const cudaDeviceProp& properties) {
  return std::format("{:04x}:{:02x}:{:02x}.0", properties.pciDomainID, properties.pciBusID,
                     properties.pciDeviceID);
}

GpuInfo describe_device(const CudaStream& context, const cudaDeviceProp& properties) {
  int driver = 0;
  int runtime = 0;
  int blas = 0;
  check(cudaDriverGetVersion(&driver), describing);
  check(cudaRuntimeGetVersion(&runtime), describing);
  check(cublasGetVersion(context.blas(), &blas), describing);
  GpuInfo info{
      .name = properties.name,
      .device = context.device(),
      .capability = std::format("{}.{}", properties.major, properties.minor),
      .memory_bytes = static_cast<std::int64_t>(properties.totalGlobalMem),
      .driver = version_text(driver),
      .runtime = version_text(runtime),
      .library = std::format("cuBLAS {}.{}.{}", blas / 10000, blas / 100 % 100, blas % 100),
      .math_mode = "default (no TF32, no emulation)",
      .unified_unavailable = find_unified_unavailable_reason(properties)};
  describe_link(properties, info);
  return info;
}

}  // namespace breakeven::cuda
