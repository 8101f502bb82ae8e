#include "cuda/runtime/nvml_monitor.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "core/model/threshold.hpp"
#include "cuda/runtime/device_info.hpp"

namespace breakeven::cuda {
namespace {

// NVML constants, declared here because not every toolkit has nvml.h.
constexpr int not_found = 6;
constexpr int insufficient_size = 7;
constexpr int core_clock = 1;
constexpr int memory_clock = 2;
constexpr unsigned long long power_cap = 0x4;
/// Software thermal slowdown, and the hardware slowdown that NVML also reports during clock
/// changes.
constexpr unsigned long long other_limits = 0x20 | 0x8;
/// Hardware thermal slowdown and power brake slowdown, which at least halve the clock.
constexpr unsigned long long hardware_slowdown_mask = 0x40 | 0x80;

/// Samples are cached because an NVML query takes longer than measuring a small point.
constexpr std::chrono::milliseconds cache_ttl{20};
/// NVML's values for an H200 update every 100 ms.
constexpr auto oldest_reading = std::chrono::milliseconds(100) + cache_ttl;

constexpr unsigned max_processes = 128;
constexpr unsigned min_active_percent = 10;

/// The layout of nvmlProcessInfo_t.
struct ProcessInfo {
  unsigned id;
  unsigned long long memory_bytes;
  std::array<unsigned, 2> instance_ids;
};

/// The layout of nvmlProcessUtilizationSample_t.
struct UtilizationSample {
  unsigned process_id;
  unsigned long long timestamp_microseconds;
  unsigned multiprocessor_percent;
  std::array<unsigned, 3> other_percents;
};

}  // namespace

template <class... Arguments>
int NvmlMonitor::call(const char* function, Arguments... arguments) const {
  auto* address = nvml_ ? nvml_->find<int(Arguments...)>(function) : nullptr;
  return address != nullptr ? address(arguments...) : -1;
}

NvmlMonitor::NvmlMonitor(const cudaDeviceProp& properties) {
  try {
    nvml_.emplace("libnvidia-ml.so.1");
  } catch (const MeasurementError&) {
    return;
  }
  if (call("nvmlInit_v2") != 0) nvml_.reset();
  // Look up by PCI address: NVML has its own device indices and ignores CUDA_VISIBLE_DEVICES.
  call("nvmlDeviceGetHandleByPciBusId_v2", pci_address(properties).c_str(), &device_);
  if (device_ != nullptr) call("nvmlDeviceGetMaxClockInfo", device_, core_clock, &top_mhz_);
}

NvmlMonitor::~NvmlMonitor() { call("nvmlShutdown"); }

std::string NvmlMonitor::driver_release() const {
  std::array<char, 96> text{};
  call("nvmlSystemGetDriverVersion", text.data(), static_cast<unsigned>(text.size() - 1));
  return text.data();
}

std::vector<unsigned> NvmlMonitor::list_processes(const char* function) const {
  std::array<ProcessInfo, max_processes> processes{};
  unsigned count = max_processes;
  // With more than `count` processes, the call fails, writes no entries and sets `count` to the
  // total.
  const int status = call(function, device_, &count, processes.data());
  std::vector<unsigned> ids;
  for (unsigned i = 0;
       (status == 0 || status == insufficient_size) && i < std::min(count, max_processes); ++i) {
    // A worker process's parent is the GUI, whose context is idle.
    if (std::cmp_not_equal(processes[i].id, getppid())) ids.push_back(processes[i].id);
  }
  return ids;
}

// Compares counts, not IDs: in a container, NVML reports this process under its host PID.
bool NvmlMonitor::has_other_compute_process() const {
  return list_processes("nvmlDeviceGetComputeRunningProcesses_v3").size() > 1;
}

// A desktop always has graphics processes, so only those that render count.
bool NvmlMonitor::has_active_graphics_process() const {
  const std::vector<unsigned> ids = list_processes("nvmlDeviceGetGraphicsRunningProcesses_v3");
  if (ids.empty()) return false;
  using namespace std::chrono;
  const unsigned long long since_microseconds =
      duration_cast<microseconds>(system_clock::now().time_since_epoch() - seconds(1)).count();
  std::array<UtilizationSample, max_processes> samples{};
  unsigned count = max_processes;
  const int status =
      call("nvmlDeviceGetProcessUtilization", device_, samples.data(), &count, since_microseconds);
  if (status != 0) return status != not_found;
  return std::ranges::any_of(samples | std::views::take(count),
                             [&](const UtilizationSample& sample) {
                               return sample.multiprocessor_percent >= min_active_percent &&
                                      std::ranges::contains(ids, sample.process_id);
                             });
}

void NvmlMonitor::read() {
  reading_ = {};
  call("nvmlDeviceGetClockInfo", device_, core_clock, &reading_.core_mhz);
  call("nvmlDeviceGetClockInfo", device_, memory_clock, &reading_.memory_mhz);
  // The second function is deprecated, but is the only one in older drivers.
  if (call("nvmlDeviceGetCurrentClocksEventReasons", device_, &reading_.reasons) != 0)
    call("nvmlDeviceGetCurrentClocksThrottleReasons", device_, &reading_.reasons);
  reading_.is_shared = has_other_compute_process() || has_active_graphics_process();
  reading_.taken = Clock::now();
}

std::optional<GpuState> NvmlMonitor::state() {
  if (device_ == nullptr) return std::nullopt;
  if (Clock::now() - reading_.taken > cache_ttl) read();
  // Power capping ends with the load, but NVML reports it for longer, so it counts only if the
  // sample is from the current work. Thermal throttling persists, so it always counts.
  const bool is_of_this_work = Clock::now() - work_began_ > oldest_reading;
  const bool is_limited =
      (reading_.reasons & (other_limits | (is_of_this_work ? power_cap : 0))) != 0;
  // A clock reduction below `min_significant_speedup` cannot affect the verdict.
  const bool is_slow = top_mhz_ == 0 || reading_.core_mhz * min_significant_speedup < top_mhz_;
  return GpuState{static_cast<int>(reading_.core_mhz), static_cast<int>(reading_.memory_mhz),
                  (reading_.reasons & hardware_slowdown_mask) != 0 || (is_limited && is_slow),
                  reading_.is_shared};
}

}  // namespace breakeven::cuda
