#include "core/model/machine_identity.hpp"

#include <format>
#include <map>

namespace breakeven {

namespace {

using Properties = std::map<std::string, std::string>;

Properties list_timing_relevant_properties(const MachineInfo& machine, bool includes_gpu) {
  Properties properties;
  const auto add = [&properties](const std::string& key, const auto& value) {
    properties[key] = std::format("{}", value);
  };
  add("cpu.name", machine.cpu.name);
  add("cpu.cores", machine.cpu.cores);
  add("cpu.usable_cores", machine.cpu.usable_cores);
  add("blas.library", machine.blas.library);
  add("blas.version", machine.blas.version);
  add("blas.kernel", machine.blas.kernel);
  add("blas.threads", machine.blas.threads);
  for (const auto& [name, value] : machine.environment) add("environment." + name, value);
  if (const std::optional<GpuInfo>& gpu = machine.gpu; gpu && includes_gpu) {
    add("gpu.name", gpu->name);
    add("gpu.device", gpu->device);
    add("gpu.capability", gpu->capability);
    add("gpu.memory_bytes", gpu->memory_bytes);
    add("gpu.driver", gpu->driver);
    add("gpu.driver_release", gpu->driver_release);
    add("gpu.runtime", gpu->runtime);
    add("gpu.library", gpu->library);
    add("gpu.link", gpu->link);
    add("gpu.numa_node", gpu->numa_node.value_or(-1));
  }
  return properties;
}

}  // namespace

std::optional<PropertyChange> find_timing_relevant_change(const MachineInfo& before,
                                                          const MachineInfo& after) {
  Properties old_values = list_timing_relevant_properties(before, true);
  Properties new_values = list_timing_relevant_properties(after, before.gpu.has_value());
  for (const auto& [key, value] : new_values) old_values.try_emplace(key);
  for (const auto& [key, value] : old_values) {
    if (value != new_values[key]) return PropertyChange{key, value, new_values[key]};
  }
  return std::nullopt;
}

}  // namespace breakeven
