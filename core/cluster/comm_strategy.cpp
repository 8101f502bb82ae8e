#include "core/cluster/comm_strategy.hpp"

#include <algorithm>

#include "core/analysis/points.hpp"
#include "core/analysis/style_crossovers.hpp"
#include "core/measure/size_selection.hpp"
#include "core/planning/comm_plan.hpp"

namespace breakeven {
namespace {

struct RepeatMeasurement {
  std::vector<SeriesId> ids;
  std::int64_t size = 0;
  int passes = 0;
  double cost = 0;
};

/// Expensive points get the minimum number of passes that can show a crossover, and none if only
/// one series was measured at `size`.
RepeatMeasurement plan_repeat(const Run& run, const SizeSweep& sweep, std::int64_t size,
                              int passes) {
  constexpr double expensive_seconds = 2e-3;
  constexpr double short_sample = 5e-4;
  RepeatMeasurement repeat{sweep.ids, size, passes};
  std::erase_if(repeat.ids, [&](SeriesId id) { return !run.measurements(id).contains(size); });
  double seconds = 0;
  for (const SeriesId id : repeat.ids) seconds += compute_point(run, id, size).seconds;
  if (seconds >= expensive_seconds)
    repeat.passes = repeat.ids.size() > 1 ? std::min(passes, min_passes - 1) : 0;
  repeat.cost =
      repeat_sample_count * (seconds + short_sample * static_cast<double>(repeat.ids.size()));
  return repeat;
}

}  // namespace

SizeSpec CommStrategy::get_grid_sizes(const Plan& plan) const {
  return make_doubling_sizes(plan.sizes);
}

double CommStrategy::estimate_pass_seconds(const Run& /*run*/,
                                           const std::vector<SizeSweep>& /*sweeps*/,
                                           double grid_seconds) const {
  return grid_seconds / 7;  // Measured: repeats take fewer samples, and skip the expensive points.
}

void CommStrategy::repeat_grid(Sampler& sampler, const std::vector<SizeSweep>& sweeps, int passes,
                               const ProgressCallback& report) const {
  std::vector<RepeatMeasurement> repeats;
  double left = 0;
  for (const SizeSweep& sweep : sweeps) {
    for (const std::int64_t size : sweep.sizes) {
      const RepeatMeasurement& repeat =
          repeats.emplace_back(plan_repeat(sampler.run(), sweep, size, passes));
      left += repeat.passes * repeat.cost;
    }
  }
  for (int done = 0; done < passes; ++done) {
    const int pass = sampler.run().last_pass() + 1;
    const double start = sampler.now();
    for (const RepeatMeasurement& repeat : repeats) {
      if (done >= repeat.passes) continue;
      sampler.measure_point(repeat.ids, repeat.size, pass);
      left -= repeat.cost;
      report(std::max(left, (passes - done - 1) * pass_spacing));
    }
    if (done + 1 < passes) sampler.wait_until(start + pass_spacing);
  }
}

std::vector<SeriesPair> CommStrategy::select_series_pairs(
    const Run& run, const std::vector<SizeSweep>& sweeps) const {
  std::vector<SeriesPair> all;
  for (const SizeSweep& sweep : sweeps) {
    for (const auto& [lead, overtakes] : find_style_crossovers(run, sweep.ids)) {
      if (overtakes) all.push_back({lead.candidate, 0, lead.baseline, lead.top});
    }
  }
  return all;
}

}  // namespace breakeven
