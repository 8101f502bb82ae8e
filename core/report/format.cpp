#include "core/report/format.hpp"

#include <array>
#include <cmath>
#include <format>
#include <map>

#include "core/report/caveats.hpp"
#include "core/report/cluster_format.hpp"
#include "core/util/strings.hpp"
#include "core/util/units.hpp"
#include "core/workloads/comm/comm_benchmark.hpp"

namespace breakeven {
namespace {

constexpr std::string_view gpu_blob_remark =
    "GPU-BLOB on an unnamed machine. It uploads the result too, and lets SGEMM use reduced "
    "precision";

void append_options(std::string& text, const Options& options) {
  for (const auto& [name, value] : options) text += std::format(", {}={}", name, value);
}

std::string format_size_range(const SizeRange& size_range) {
  return size_range.from == size_range.to ? std::to_string(size_range.to)
                                          : std::format("{}-{}", size_range.from, size_range.to);
}

std::string on_day(const Provenance& provenance) {
  return provenance.started.empty() ? "" : std::format(" on {:.10}", provenance.started);
}

std::string blas_name(const BlasInfo& blas) {
  return blas.version.empty() ? blas.library : std::format("{} {}", blas.library, blas.version);
}

/// The implementation's name; empty for the libraries that the caption already names.
std::string_view get_implementation_label(const Series& series) {
  if (series.impl != Implementation::library) return get_name(series.impl);
  for (const Workload* workload : workloads()) {
    if (workload->name == series.problem.workload && !workload->cpu_impls.empty())
      return series.on_gpu() ? workload->gpu_library : workload->cpu_library;
  }
  return {};
}

}  // namespace

std::string format_routine(const Problem& problem) {
  const Workload& workload = find_workload(problem.workload);
  const std::string precision = to_upper_case(get_name(problem.precision));
  if (!workload.title.empty()) {
    return workload.precisions.size() == 1 ? std::string(workload.title)
                                           : std::format("{} {}", precision, workload.title);
  }
  const std::string prefix = is_reduced(problem.precision)          ? precision + " "
                             : problem.precision == Precision::fp32 ? "S"
                                                                    : "D";
  return prefix + to_upper_case(workload.name);
}

std::string format_unit(const Workload& workload, Unit unit) {
  const std::string symbol(get_description(unit));
  if (unit == Unit::microseconds) return symbol + " per call";
  return unit == Unit::nanoseconds_per_item ? std::format("{} per {}", symbol, workload.item)
                                            : symbol;
}

std::string format_relative_error(double value) {
  return value == 0 ? "0" : std::format("{:.1e}", value);
}

std::string format_problem(const Problem& problem) {
  if (is_communication(problem)) return format_pattern(problem);
  std::string text = std::format("{} {}", format_routine(problem), problem.shape.text());
  append_options(text, remove_device_location(problem).options);
  return has_device_location(problem)
             ? std::format("{}: {}", get_device_location(problem).name(), text)
             : text;
}

std::string format_series(const Series& series) {
  if (is_communication(series.problem)) return format_style(series);
  std::string text = series.on_gpu() ? std::format("GPU {}", get_name(series.mode)) : "CPU";
  if (series.fallback) text += " in FP32";
  if (const std::string_view code = get_implementation_label(series); !code.empty())
    text += std::format(", {}", code);
  if (series.threads > 0) text += ", " + format_count(series.threads, "thread");
  if (series.host) text += std::format(", {}", get_name(*series.host));
  if (series.reuse) text += std::format(", reuse {}", *series.reuse);
  if (series.cold) text += ", cold";
  append_options(text, series.options);
  if (series.origin == DataSource::recorded) text += " (recorded)";
  if (series.origin == DataSource::imported) text += " (GPU-BLOB)";
  return text;
}

std::string format_threshold(const Threshold& threshold) {
  if (threshold.verdict == Verdict::stay) return "stay on the CPU";
  if (threshold.verdict == Verdict::undecided) return "undecided";
  if (threshold.at_or_below && threshold.high == threshold.size)
    return std::format("at or below {}", threshold.size);
  if (threshold.at_or_below)
    return std::format("at or below {} (up to {})", threshold.size, threshold.high);
  return std::format("{} ({}-{})", threshold.size, threshold.low, threshold.high);
}

std::string format_threshold_remarks(const Threshold& threshold) {
  const auto size_ranges = threshold.earlier | std::views::transform(format_size_range);
  std::vector<std::string> parts;
  if (!size_ranges.empty())
    parts.push_back(std::format("the GPU also wins at {}", join(size_ranges, ", ")));
  if (threshold.extrapolated_to) {
    parts.push_back(
        std::format("extrapolated from {} to {}", threshold.top, *threshold.extrapolated_to));
  }
  if (threshold.has_bimodal_timings) parts.emplace_back("bimodal timings: stalls are not counted");
  return join(parts, "; ");
}

std::string format_series_pair(Series before, Series after) {
  // GPU-BLOB's files have no thread count, and the captions already say which run is imported.
  for (Series* one : {&before, &after}) {
    if (one->origin != DataSource::imported) continue;
    one->origin = DataSource::measured;
    before.threads = after.threads = 0;
  }
  return before == after ? format_series(after)
                         : std::format("{}, then {}", format_series(before), format_series(after));
}

std::string format_change_counts(const Comparison& comparison) {
  std::map<std::string_view, int> counts;
  int moved = 0;
  for (const SeriesChange& change : comparison.changes) {
    const std::string_view word =
        change.change == ChangeKind::same ? "the same" : get_name(change.change);
    ++counts[change.newly_fails ? "failing" : word];
    moved += change.threshold_moved ? 1 : 0;
  }
  if (counts.empty()) return "no series and size in common";
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [word, count] : counts)
    parts.push_back(std::format("{} {}{}", count, parts.empty() ? "series " : "", word));
  return std::format("{}{}", join(parts, ", "),
                     moved > 0 ? "; " + format_count(moved, "threshold") + " moved" : "");
}

std::string format_change(const SeriesChange& change) {
  if (change.newly_fails) return "fails its check";
  const std::string ratio =
      std::format("{:.2f}x the time ({:.2f}-{:.2f}) at {}", 1 / change.speedup,
                  1 / change.speedup_high, 1 / change.speedup_low, format_size_range(change.sizes));
  return std::format("{}: {}{}", get_name(change.change), ratio,
                     change.is_faster_elsewhere ? ", faster elsewhere" : "");
}

std::string format_threshold_change(const SeriesChange& change) {
  if (!change.threshold_before || !change.threshold_after) return {};
  const std::string before = format_threshold(*change.threshold_before);
  const std::string after = format_threshold(*change.threshold_after);
  if (change.threshold_moved) return std::format("MOVED from {} to {}", before, after);
  return before == after ? after : std::format("{}, then {}", before, after);
}

std::string format_count(std::int64_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_dims(const Dims& dims) { return join(dims, "x"); }

std::string format_caption(const RunHeader& header) {
  const MachineInfo& machine = header.taken.machine;
  if (header.taken.program == gpu_blob_program)
    return std::format("Measured by {}", gpu_blob_remark);
  const std::string coretype = find_assumed_coretype(machine);
  std::string text =
      is_communication(header.plan)
          ? format_job(machine)
          : std::format("{} ({}, {}{})", machine.cpu.name,
                        format_count(machine.cpu.usable_cores, "core"), blas_name(machine.blas),
                        coretype.empty() ? "" : ", OPENBLAS_CORETYPE=" + coretype);
  if (is_survey(header)) text = "A survey whose first rank has " + text;
  if (machine.gpu) text += std::format(" and {} ({})", machine.gpu->name, machine.gpu->library);
  text += ", measured" + on_day(header.taken);
  if (const auto& recorded = header.recorded) {
    const MachineInfo& other = recorded->machine;
    if (recorded->program == gpu_blob_program)
      return std::format("{}. GPU figures recorded by {}", text, gpu_blob_remark);
    text += std::format(". GPU figures recorded{} on {}: {}", on_day(*recorded),
                        other.cpu == machine.cpu ? "a machine like this" : "another machine",
                        other.gpu ? other.gpu->name : "not known");
    if (!other.cpu.name.empty()) text += " with " + other.cpu.name;
  }
  return text;
}

std::vector<std::pair<std::string, std::string>> list_properties(const MachineInfo& machine) {
  std::vector<std::pair<std::string, std::string>> all;
  const auto add = [&all](const char* label, std::string value, bool is_known = true) {
    if (is_known && !value.empty()) all.emplace_back(label, std::move(value));
  };
  const CpuInfo& cpu = machine.cpu;
  const BlasInfo& blas = machine.blas;
  add("CPU", cpu.name);
  add("Cores", std::format("{} usable of {}", cpu.usable_cores, cpu.cores), cpu.cores > 0);
  add("Memory",
      std::format("{} in {}", format_bytes(static_cast<double>(cpu.memory_bytes)),
                  format_count(cpu.numa_nodes, "NUMA node")),
      cpu.memory_bytes > 0);
  add("System", machine.system);
  add("BLAS", blas_name(blas));
  add("BLAS kernel", blas.default_kernel.empty() ? blas.kernel
                                                 : std::format("{} (unaided, the library picks {})",
                                                               blas.kernel, blas.default_kernel));
  add("BLAS threads", std::to_string(blas.threads), blas.threads > 0);
  add("GPU", "none: " + machine.no_gpu, !machine.no_gpu.empty());
  if (const auto& gpu = machine.gpu) {
    add("GPU", std::format("{} (device {}, compute capability {})", gpu->name, gpu->device,
                           gpu->capability));
    add("GPU memory", format_bytes(static_cast<double>(gpu->memory_bytes)));
    add("Link", gpu->link);
    add("GPU's NUMA node", std::to_string(gpu->numa_node.value_or(0)), gpu->numa_node.has_value());
    add("CUDA", std::format("runtime {}, driver for {}", gpu->runtime, gpu->driver));
    add("Driver", gpu->driver_release);
    add("GPU library", gpu->library);
    add("Math mode", gpu->math_mode);
    add("Mode unified", gpu->unified_unavailable.empty()
                            ? "available"
                            : "unavailable: " + gpu->unified_unavailable);
  }
  for (const auto& [name, value] : machine.environment) all.emplace_back(name, value);
  return all;
}

std::vector<PropertyDifference> list_differences(const MachineInfo& before,
                                                 const MachineInfo& after) {
  std::vector<PropertyDifference> all;
  for (const auto& [label, value] : list_properties(before)) all.push_back({label, value, {}});
  for (const auto& fact : list_properties(after)) {
    const auto found = std::ranges::find_if(
        all, [&fact](const PropertyDifference& entry) { return entry.label == fact.first; });
    (found != all.end() ? *found : all.emplace_back(PropertyDifference{fact.first})).after =
        fact.second;
  }
  std::erase_if(all, [](const PropertyDifference& entry) { return entry.before == entry.after; });
  return all;
}

std::vector<PropertyDifference> list_differences(const Provenance& before,
                                                 const Provenance& after) {
  std::vector<PropertyDifference> all;
  // GPU-BLOB's files do not describe their machine, so every property would appear to differ.
  if (before.program != gpu_blob_program && after.program != gpu_blob_program)
    all = list_differences(before.machine, after.machine);
  if (before.program != after.program) all.push_back({"Program", before.program, after.program});
  return all;
}

}  // namespace breakeven
