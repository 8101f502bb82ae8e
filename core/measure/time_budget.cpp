#include "core/measure/time_budget.hpp"

#include <format>
#include <numbers>

#include "core/analysis/statistics.hpp"
#include "core/analysis/thresholds.hpp"
#include "core/model/error.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {
namespace {

/// A flop count small enough to run on any machine without timing a smaller size first.
constexpr double harmless_flops = 1e9;
/// The fraction of the budget for a series that `is_dominated`.
constexpr double dominated_budget_fraction = 0.2;
constexpr double clear_lead = std::numbers::ln2;

}  // namespace

double TimeBudget::flops_per_sample(SeriesId id, std::int64_t size) const {
  const Series& series = sampler_.run().series(id);
  return compute_operation_counts(series, size).effort() *
         static_cast<double>(series.reuse.value_or(1));
}

double TimeBudget::scaled(SeriesId id, const ReferenceTiming& known, std::int64_t size) const {
  const auto calls = static_cast<double>(sampler_.run().series(id).reuse.value_or(1));
  return iterations_per_point * calls * known.seconds * flops_per_sample(id, size) /
         flops_per_sample(id, known.size);
}

std::optional<TimeBudget::ReferenceTiming> TimeBudget::known_below(SeriesId id, std::int64_t size) {
  const Run& run = sampler_.run();
  if (const auto next = run.measurements(id).lower_bound(size);
      next != run.measurements(id).begin()) {
    const auto& [below, indices] = *std::prev(next);
    return ReferenceTiming{below,
                           median(find_samples(run.measurement(indices.front()), id)->samples)};
  }
  const auto [trial, is_new] = trials_.try_emplace(id);
  if (!is_new) return trial->second;

  std::vector<std::int64_t> probe_sizes;
  for (std::optional probe_size = size;
       flops_per_sample(id, *probe_size) > harmless_flops &&
       (probe_size = run.series(id).problem.shape.size_at_most(*probe_size / 2));) {
    probe_sizes.insert(probe_sizes.begin(), *probe_size);
  }
  for (const std::int64_t probe_size : probe_sizes) {
    if (trial->second && scaled(id, *trial->second, probe_size) >
                             dominated_budget_fraction * run.header().plan.budget)
      break;
    try {
      trial->second = {probe_size, sampler_.trial(id, probe_size)};
    } catch (const PointUnavailableError&) {
      break;  // `measure_point` will get the same error and report it.
    }
  }
  return trial->second;
}

double TimeBudget::predict(SeriesId id, std::int64_t size) {
  if (sampler_.run().series(id).origin != DataSource::measured) return 0;
  const std::optional<ReferenceTiming> known = known_below(id, size);
  return known ? scaled(id, *known, size) : 0;
}

bool TimeBudget::is_dominated(SeriesId id, std::int64_t size) const {
  const Run& run = sampler_.run();
  const auto next = run.measurements(id).lower_bound(size);
  if (next == run.measurements(id).begin()) return false;
  bool has_opponent = false;
  // A baseline is not dominated while any candidate may be less than twice as fast.
  for (const SeriesId other_series : run.get_problem_series(id)) {
    const Series& other = run.series(other_series);
    if (other.on_gpu() == run.series(id).on_gpu() || !other.shares_reuse_with(run.series(id)))
      continue;
    const auto margin = estimate_speedup(run, other_series, id, std::prev(next)->first);
    if (!margin) continue;
    if (margin->low() < clear_lead) return false;
    has_opponent = true;
  }
  return has_opponent;
}

std::optional<SkippedPoint> TimeBudget::find_skip_reason(SeriesId id, std::int64_t size) {
  const double budget = sampler_.run().header().plan.budget;
  const double seconds = predict(id, size);
  if (seconds > dominated_budget_fraction * budget && is_dominated(id, size)) {
    return SkippedPoint{id, size, SkipCause::lost,
                        std::format("it has clearly lost and would take about {:.2g} s", seconds)};
  }
  if (seconds > budget) {
    return SkippedPoint{id, size, SkipCause::budget,
                        std::format("it would take about {:.3g} s, and the budget is {} s a point",
                                    seconds, budget)};
  }
  return std::nullopt;
}

}  // namespace breakeven
