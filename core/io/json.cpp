#include "core/io/json.hpp"

#include <algorithm>
#include <format>

#include "core/model/device_location.hpp"
#include "core/util/limits.hpp"
#include "core/workloads/comm/comm_benchmark.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {
namespace {

/// Copying or printing a JSON value is recursive, so deep nesting is rejected before parsing.
void check_nesting(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '\\') ++i;
    if (letter == '"') in_string = !in_string;
    if (in_string) continue;
    if (letter == ']' || letter == '}') --depth;
    if ((letter == '[' || letter == '{') && ++depth > limits::nesting) {
      throw InputError(std::format("the JSON nests more than {} deep", limits::nesting));
    }
  }
}

// Each field is listed once, for both serialization and deserialization.
template <class Info, class Field>
void cpu_fields(Info& cpu, Field field) {
  field("name", cpu.name);
  field("cores", cpu.cores);
  field("usable_cores", cpu.usable_cores);
  field("numa_nodes", cpu.numa_nodes);
  field("memory_bytes", cpu.memory_bytes);
}

template <class Info, class Field>
void blas_fields(Info& blas, Field field) {
  field("library", blas.library);
  field("version", blas.version);
  field("kernel", blas.kernel);
  field("default_kernel", blas.default_kernel);
  field("threads", blas.threads);
}

template <class Info, class Field>
void gpu_fields(Info& gpu, Field field) {
  field("name", gpu.name);
  field("device", gpu.device);
  field("capability", gpu.capability);
  field("memory_bytes", gpu.memory_bytes);
  field("driver", gpu.driver);
  field("driver_release", gpu.driver_release);
  field("runtime", gpu.runtime);
  field("library", gpu.library);
  field("math_mode", gpu.math_mode);
  field("link", gpu.link);
  field("numa_node", gpu.numa_node);
  field("unified_unavailable", gpu.unified_unavailable);
}

template <class Info, class Field>
void gpu_state_fields(Info& gpu_state, Field field) {
  field("core_mhz", gpu_state.core_mhz);
  field("memory_mhz", gpu_state.memory_mhz);
  field("throttled", gpu_state.throttled);
  field("shared", gpu_state.shared);
}

auto writer_into(Json& json) {
  return [&json]<class T>(const char* key, const T& value) {
    json[key] = or_null(std::optional{value});
  };
}

auto reader_from(const Json& json) {
  return [&json](const char* key, auto& value) { read_member(json, key, value); };
}

}  // namespace

Json parse_json(std::string_view text) {
  check_nesting(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw InputError(std::format("bad JSON: {:.300}", message.substr(message.find(' ') + 1)));
  }
}

std::string dump_json(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void to_json(Json& json, const MachineInfo& machine) {
  cpu_fields(machine.cpu, writer_into(json["cpu"]));
  blas_fields(machine.blas, writer_into(json["blas"]));
  json["gpu"] = nullptr;
  if (machine.gpu) gpu_fields(*machine.gpu, writer_into(json["gpu"]));
  json["no_gpu"] = machine.no_gpu;
  json["system"] = machine.system;
  json["environment"] = machine.environment;
}

void from_json(const Json& json, MachineInfo& machine) {
  cpu_fields(machine.cpu, reader_from(json.at("cpu")));
  blas_fields(machine.blas, reader_from(json.at("blas")));
  if (!json.at("gpu").is_null()) gpu_fields(machine.gpu.emplace(), reader_from(json.at("gpu")));
  read_member(json, "no_gpu", machine.no_gpu);
  read_member(json, "system", machine.system);
  read_member(json, "environment", machine.environment);
}

void to_json(Json& json, const Provenance& provenance) {
  json = {{"program", provenance.program},
          {"started", provenance.started},
          {"machine", provenance.machine}};
}

void from_json(const Json& json, Provenance& provenance) {
  json.at("program").get_to(provenance.program);
  json.at("started").get_to(provenance.started);
  json.at("machine").get_to(provenance.machine);
}

void to_json(Json& json, const GpuState& gpu_state) {
  gpu_state_fields(gpu_state, writer_into(json));
}

void from_json(const Json& json, GpuState& gpu_state) {
  gpu_state_fields(gpu_state, reader_from(json));
}

void to_json(Json& json, const Series& series) {
  Options options = series.problem.options;
  options.insert(series.options.begin(), series.options.end());
  json = {{"workload", series.problem.workload},
          {"precision", type_name(series.problem)},
          {"shape", series.problem.shape.text()},
          {"impl", series.impl},
          {"mode", series.mode},
          {"host", or_null(series.host)},
          {"reuse", or_null(series.reuse)},
          {"threads", series.threads > 0 ? Json(series.threads) : Json()},
          {"cache", series.cold ? "cold" : "warm"},
          {"options", options},
          {"origin", series.origin}};
  if (series.fallback) json["computed_in"] = series.computed().precision;
}

void from_json(const Json& json, Series& series) {
  const Workload& workload = find_workload(json.at("workload").get<std::string>());
  const auto options = json.at("options").get<Options>();
  const bool is_pattern = pattern_workload(workload.name) != nullptr;
  series.problem = {std::string(workload.name),
                    is_pattern ? Precision::fp32 : json.at("precision").get<Precision>(),
                    Shape(json.at("shape").get<std::string>()),
                    select_options(workload.options, options)};
  if (series.problem.shape.rank() != workload.dimensions.size()) {
    throw InputError(
        std::format("the shape {} does not suit {}", series.problem.shape.text(), workload.name));
  }
  json.at("impl").get_to(series.impl);
  json.at("mode").get_to(series.mode);
  json.at("origin").get_to(series.origin);
  series.cold = json.value("cache", "warm") == "cold";
  series.fallback = json.contains("computed_in");
  read_member(json, "host", series.host);
  read_member(json, "reuse", series.reuse);
  read_member(json, "threads", series.threads);
  series.options =
      select_options(is_pattern ? style_options() : get_mode_options(series.mode), options);
  for (const auto& option : options) {
    if (std::ranges::contains(DeviceLocation::keys, option.first))
      series.problem.options.insert(option);
  }
  get_device_location(series.problem);
  if (series.reuse) parse_count("reuse", std::to_string(*series.reuse), limits::reuse);
}

}  // namespace breakeven
