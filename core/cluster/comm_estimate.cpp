#include "core/cluster/comm_estimate.hpp"

#include <algorithm>

#include "core/measure/refinement.hpp"
#include "core/planning/comm_plan.hpp"
#include "core/planning/plan_expansion.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {

PlanEstimate estimate_comm_plan(const Plan& plan, int default_threads) {
  const std::vector<Series> all_series = expand_series(plan, default_threads);
  constexpr double launch_seconds = 1;
  constexpr double short_sample = 5e-4;
  constexpr double expensive_sample_seconds = 1e-3;
  constexpr double bytes_per_second = 3e9;
  PlanEstimate estimate{.series = std::ssize(all_series)};
  for (const Series& series : all_series) {
    const SizeSample sample = sample_sizes(series.problem.shape, make_doubling_sizes(plan.sizes));
    for (const std::int64_t size : sample.sizes) {
      const double traffic = compute_operation_counts(series, size).traffic;
      const double seconds = std::max(short_sample, traffic / bytes_per_second);
      const int repeats =
          seconds < expensive_sample_seconds ? plan.passes : std::min(plan.passes, 2);
      estimate.seconds +=
          sample.weight * seconds * (iterations_per_point + repeat_sample_count * repeats);
      estimate.bytes = std::max(estimate.bytes, 2 * traffic * get_rank_count(plan));
    }
  }
  estimate.seconds = launch_seconds + std::max(estimate.seconds, plan.passes * pass_spacing);
  return estimate;
}

}  // namespace breakeven
