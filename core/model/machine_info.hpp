#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace breakeven {

struct CpuInfo {
  std::string name;
  int cores = 0;         ///< Hardware threads visible on the machine.
  int usable_cores = 0;  ///< The minimum of the affinity mask's size and the cgroup quota.
  int numa_nodes = 0;
  std::int64_t memory_bytes = 0;

  bool operator==(const CpuInfo&) const = default;
};

struct BlasInfo {
  std::string library;
  std::string version;
  std::string kernel;
  std::string default_kernel;  ///< The library's auto-detected kernel, if it was overridden.
  int threads = 0;             ///< The default thread count, as the library reports it.

  bool operator==(const BlasInfo&) const = default;
};

struct GpuInfo {
  std::string name;
  int device = 0;
  std::string capability;
  std::int64_t memory_bytes = 0;
  std::string driver;  ///< The newest CUDA version that the driver supports.
  std::string driver_release;
  std::string runtime;
  std::string library;  ///< Name and version.
  std::string math_mode;
  std::string link;
  std::optional<int> numa_node;
  std::string unified_unavailable;  ///< Why `unified` cannot run; empty if it can.

  /// From compute capability 6.0 to 10.0, only the data-center GPUs, X.0, have a full set of FP64
  /// units. The others run FP64 at 1/32 or 1/64 of their FP32 rate.
  bool has_slow_fp64() const {
    return !capability.empty() && capability != "6.0" && capability != "7.0" &&
           capability != "8.0" && capability != "9.0" && capability != "10.0";
  }
  bool operator==(const GpuInfo&) const = default;
};

/// The hardware and software properties that explain a run's results. Contains no user or host
/// name.
struct MachineInfo {
  CpuInfo cpu;
  BlasInfo blas;
  std::optional<GpuInfo> gpu;
  std::string no_gpu;  ///< Why `gpu` is unset.
  std::string system;
  std::map<std::string, std::string> environment;

  bool operator==(const MachineInfo&) const = default;
};

}  // namespace breakeven
