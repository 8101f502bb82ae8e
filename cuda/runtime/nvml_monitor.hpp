#pragma once

#include <cuda_runtime_api.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "core/host/shared_library.hpp"
#include "core/model/event.hpp"

namespace breakeven::cuda {

/// Queries a GPU's state through NVML, the driver's management library. Reports nothing without
/// NVML.
class NvmlMonitor {
 public:
  explicit NvmlMonitor(const cudaDeviceProp& properties);
  ~NvmlMonitor();
  NvmlMonitor(const NvmlMonitor&) = delete;
  NvmlMonitor& operator=(const NvmlMonitor&) = delete;

  std::string driver_release() const;
  /// Marks the start of the work that `state` reports on.
  void begin_work() { work_began_ = Clock::now(); }
  std::optional<GpuState> state();

 private:
  using Clock = std::chrono::steady_clock;

  struct NvmlSample {
    unsigned core_mhz = 0;
    unsigned memory_mhz = 0;
    unsigned long long reasons = 0;
    bool is_shared = false;
    Clock::time_point taken;
  };

  void read();
  /// The process IDs that the NVML `function` lists, excluding the parent process.
  std::vector<unsigned> list_processes(const char* function) const;
  bool has_other_compute_process() const;
  bool has_active_graphics_process() const;
  /// Calls the NVML `function`. Returns 0 on success, and -1 if the driver lacks `function`.
  template <class... Arguments>
  int call(const char* function, Arguments... arguments) const;

  std::optional<SharedLibrary> nvml_;
  void* device_ = nullptr;
  unsigned top_mhz_ = 0;
  NvmlSample reading_;
  Clock::time_point work_began_;
};

}  // namespace breakeven::cuda
