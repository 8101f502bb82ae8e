#include "core/report/caveats.hpp"

#include <algorithm>
#include <format>
#include <optional>

#include "core/planning/run_kind.hpp"
#include "core/report/format.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {
namespace {

/// 0 if the BLAS library does not report its thread count; nullopt without a CPU series.
std::optional<int> find_max_cpu_threads(const RunHeader& header) {
  std::optional<int> max_threads;
  for (const Series& series : header.series) {
    if (!series.on_gpu()) max_threads = std::max(max_threads.value_or(0), series.threads);
  }
  return max_threads;
}

}  // namespace

std::string find_assumed_coretype(const MachineInfo& machine) {
  const bool is_overridden =
      !machine.blas.default_kernel.empty() ||
      (machine.blas.library == "OpenBLAS" && machine.environment.contains("OPENBLAS_CORETYPE"));
  return is_overridden ? machine.blas.kernel : "";
}

std::vector<std::string> format_baseline_caveats(const RunHeader& header) {
  const MachineInfo& machine = header.taken.machine;
  const std::optional<int> threads = find_max_cpu_threads(header);
  if (!threads || get_run_kind(header) != RunKind::offload) return {};
  std::vector<std::string> caveats;
  if (!machine.blas.default_kernel.empty()) {
    caveats.push_back(std::format(
        "The CPU's timings assume OPENBLAS_CORETYPE={}. Set it for your program too, or this "
        "OpenBLAS uses its slower {} kernels.",
        machine.blas.kernel, machine.blas.default_kernel));
  }
  if (*threads < machine.cpu.usable_cores) {
    caveats.push_back(std::format(
        "The CPU baseline ran on {}, of {} usable cores.",
        *threads == 0 ? "an unknown number of threads" : format_count(*threads, "thread"),
        machine.cpu.usable_cores));
  }
  return caveats;
}

std::vector<std::string> format_caveats(const Run& run) {
  std::vector<std::string> caveats = format_baseline_caveats(run.header());
  if (run.get_outcome() != Outcome::complete) {
    caveats.push_back(std::format("The run {}, so these results are incomplete.",
                                  run.get_outcome() == Outcome::failed
                                      ? std::format("failed ({})", run.end()->reason)
                                      : "was interrupted"));
  }
  return caveats;
}

std::string format_fp64_hint(const RunHeader& header, const Problem& problem) {
  const std::optional<GpuInfo>& gpu = header.get_gpu_provenance().machine.gpu;
  if (problem.precision != Precision::fp64 || !gpu || !gpu->has_slow_fp64() ||
      !std::ranges::contains(find_workload(problem.workload).precisions, Precision::fp32))
    return {};
  return std::format(
      "{} runs FP64 at 1/32 of its FP32 rate or less. If FP32 is accurate enough, measure that "
      "too.",
      gpu->name);
}

}  // namespace breakeven
