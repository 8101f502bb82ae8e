#include "core/measure/sweep_strategy.hpp"

namespace breakeven {

std::vector<SeriesPair> SweepStrategy::select_series_pairs(
    const Run& run, const std::vector<SizeSweep>& sweeps) const {
  std::vector<SeriesPair> pairs;
  for (const SizeSweep& sweep : sweeps) {
    for (const SeriesId id : sweep.ids) {
      if (run.series(id).on_gpu())
        pairs.push_back({id, sweep.seconds / static_cast<double>(sweep.ids.size())});
    }
  }
  return pairs;
}

double SweepStrategy::estimate_pass_seconds(const Run& run, const std::vector<SizeSweep>& sweeps,
                                            double /*grid_seconds*/) const {
  const Plan& plan = run.header().plan;
  return plan.cpu && !plan.one_sample ? pass_estimate(select_series_pairs(run, sweeps).size()) : 0;
}

}  // namespace breakeven
