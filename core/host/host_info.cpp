#include "core/host/host_info.hpp"

#include <hwloc.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <format>
#include <memory>

#include "core/host/affinity.hpp"
#include "core/host/resource_limits.hpp"

namespace breakeven {
namespace {

constexpr std::array math_overrides{"NVIDIA_TF32_OVERRIDE", "CUBLAS_EMULATE_SINGLE_PRECISION",
                                    "CUBLAS_EMULATE_DOUBLE_PRECISION", "CUBLAS_EMULATION_STRATEGY"};

// An allowlist, because other variables contain paths, which can reveal the user name.
constexpr std::array speed_variables{
    "OPENBLAS_CORETYPE",   "OPENBLAS_NUM_THREADS",   "OPENBLAS_THREAD_TIMEOUT",
    "GOTO_NUM_THREADS",    "OMP_NUM_THREADS",        "BLIS_NUM_THREADS",
    "BLIS_ARCH_TYPE",      "MKL_NUM_THREADS",        "MKL_ENABLE_INSTRUCTIONS",
    "MKL_THREADING_LAYER", "OMP_PROC_BIND",          "OMP_PLACES",
    "OMP_WAIT_POLICY",     "CUDA_VISIBLE_DEVICES",   "CUDA_LAUNCH_BLOCKING",
    "CUDA_MODULE_LOADING", "CUBLAS_WORKSPACE_CONFIG"};

CpuInfo describe_cpu() {
  hwloc_topology_t topology = nullptr;
  hwloc_topology_init(&topology);
  const std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)> owner(topology,
                                                                          hwloc_topology_destroy);
  // Without DONT_CHANGE_BINDING, hwloc migrates this thread to each core to identify it.
  hwloc_topology_set_flags(
      topology, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING | HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
  hwloc_topology_load(topology);

  CpuInfo cpu{.name = "unknown CPU",
              .cores = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU),
              .numa_nodes = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE),
              .memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)};
  for (hwloc_obj_t part = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0); part != nullptr;
       part = part->parent) {
    if (const char* name = hwloc_obj_get_info_by_name(part, "CPUModel")) cpu.name = name;
  }
  cpu.name.erase(cpu.name.find_last_not_of(' ') + 1);

  const int allowed_count = CPU_COUNT(&get_initial_affinity());
  const double quota = std::floor(cpu_quota().value_or(cpu.cores));
  cpu.usable_cores =
      std::max(1, std::min(allowed_count > 0 ? allowed_count : cpu.cores, static_cast<int>(quota)));
  return cpu;
}

}  // namespace

MachineInfo describe_host() {
  MachineInfo machine{.cpu = describe_cpu()};
  utsname system{};
  uname(&system);
  machine.system = std::format("{} {} {}", system.sysname, system.release, system.machine);
  for (const char* name : speed_variables) {
    if (const char* value = std::getenv(name)) machine.environment[name] = value;
  }
  for (const char* name : math_overrides) {
    if (const char* value = std::getenv(name))
      machine.environment[name] = std::format("{} (ignored)", value);
  }
  return machine;
}

void unset_math_overrides() {
  for (const char* name : math_overrides) unsetenv(name);
}

std::string utc_now() {
  return std::format("{:%FT%TZ}",
                     std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()));
}

std::string program_version() { return "Breakeven " BREAKEVEN_VERSION; }

}  // namespace breakeven
