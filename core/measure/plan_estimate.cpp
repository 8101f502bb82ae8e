#include "core/measure/plan_estimate.hpp"

#include <algorithm>

#include "core/measure/refinement.hpp"
#include "core/planning/plan_expansion.hpp"
#include "core/planning/size_grid.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {
namespace {

constexpr RooflinePeak typical_core{2e10, 1e10};
constexpr RooflinePeak typical_gpu{5e12, 5e11};
constexpr double typical_slow_fp64_flops = 2e11;
constexpr double typical_link = 2e10;
constexpr double typical_launch = 1e-5;

// Short calls are repeated to fill a sample.
constexpr double min_sample_seconds = 2e-4;
constexpr double prepared_bytes_per_second = 1e9;  // filling inputs and verifying outputs
constexpr std::int64_t max_sizes_costed = 48;

double seconds_under(const RooflinePeak& roof, const OperationCounts& work) {
  return std::max(work.flops / roof.flops, work.bytes / roof.bytes);
}

double sample_seconds(const Series& series, const OperationCounts& work, const PeakRates& known) {
  if (!series.on_gpu()) {
    const RooflinePeak typical{typical_core.flops * std::max(series.threads, 1),
                               typical_core.bytes};
    return seconds_under(highest(known, {.cpu = typical}).cpu, work);
  }
  RooflinePeak roof{typical_gpu.flops, std::max(known.gpu.bytes, typical_gpu.bytes)};
  if (const auto peak = known.gpu_peak_flops.find(series.problem.precision);
      peak != known.gpu_peak_flops.end())
    roof.flops = peak->second;
  const double transfer =
      series.mode == TransferMode::resident ? 0 : work.bytes / std::max(known.link, typical_link);
  const auto calls = static_cast<double>(series.reuse.value_or(1));
  return transfer + calls * (typical_launch + seconds_under(roof, work));
}

}  // namespace

// A stepped range can hold a million sizes, and an estimate is made on each keystroke.
SizeSample sample_sizes(const Shape& shape, const SizeSpec& all) {
  const std::int64_t count =
      all.step > 0 ? (all.high - all.low) / all.step + 1 : std::ssize(all.list);
  if (count <= max_sizes_costed || !shape.varies()) return {compute_size_grid(shape, all)};
  SizeSpec few{all.low, all.high};
  for (std::int64_t i = 1; i <= max_sizes_costed; ++i) {
    const std::int64_t index = i * (count - 1) / max_sizes_costed;
    few.list.push_back(all.step > 0 ? all.low + index * all.step : all.list[index]);
  }
  const std::vector<std::int64_t> sizes = compute_size_grid(shape, few);
  const std::int64_t existing = std::min(count, shape.d_for(all.high) - shape.d_for(all.low) + 1);
  return {sizes, static_cast<double>(existing) / std::max(1.0, static_cast<double>(sizes.size()))};
}

PlanEstimate estimate_plan(const Plan& plan, int default_threads, bool measures_gpu,
                           PeakRates known, const std::optional<GpuInfo>& gpu) {
  if (gpu && gpu->has_slow_fp64())
    known.gpu_peak_flops.try_emplace(Precision::fp64, typical_slow_fp64_flops);
  const std::vector<Series> all_series = expand_series(plan, default_threads);

  PlanEstimate estimate{.series = std::ssize(all_series)};
  for (auto first = all_series.begin(), last = first; first != all_series.end(); first = last) {
    while (last != all_series.end() && last->problem == first->problem) ++last;
    const SizeSample sample = sample_sizes(first->problem.shape, plan.sizes);
    for (const std::int64_t size : sample.sizes) {
      const OperationCounts work = compute_operation_counts({first->problem, size});
      estimate.bytes = std::max(estimate.bytes, work.bytes);
      double seconds = work.bytes / prepared_bytes_per_second;
      for (const Series& series : std::span(first, last)) {
        if (series.on_gpu() && !measures_gpu) continue;
        const double point = iterations_per_point *
                             std::max(sample_seconds(series, work, known), min_sample_seconds);
        if (!plan.sizes.searched() || point <= plan.budget) seconds += point;
      }
      estimate.seconds += seconds * sample.weight;
    }
  }
  if (plan.cpu && plan.gpu) estimate.seconds += plan.passes * pass_spacing;
  return estimate;
}

}  // namespace breakeven
