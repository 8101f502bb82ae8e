#pragma once

#include "core/measure/sweep_strategy.hpp"

namespace breakeven {

/// Strategy for communication runs, which compare styles with each other and have no baseline.
class CommStrategy final : public SweepStrategy {
 public:
  SizeSpec get_grid_sizes(const Plan& plan) const override;
  /// Repeats every point: styles differ by less than the machine's drift, so one pass cannot locate
  /// a crossover.
  void repeat_grid(Sampler& sampler, const std::vector<SizeSweep>& sweeps, int passes,
                   const ProgressCallback& report) const override;
  /// The pairs of styles that have a crossover.
  std::vector<SeriesPair> select_series_pairs(const Run& run,
                                              const std::vector<SizeSweep>& sweeps) const override;
  double estimate_pass_seconds(const Run& run, const std::vector<SizeSweep>& sweeps,
                               double grid_seconds) const override;
};

}  // namespace breakeven
