#pragma once

#include <functional>
#include <vector>

#include "core/measure/refinement.hpp"

namespace breakeven {

/// The decisions of the engine that depend on what is measured. The defaults compare GPU series
/// with a CPU baseline.
class SweepStrategy {
 public:
  /// Receives the estimated seconds that are left.
  using ProgressCallback = std::function<void(double)>;

  virtual ~SweepStrategy() = default;

  /// The sizes from which the grid is made.
  virtual SizeSpec get_grid_sizes(const Plan& plan) const { return plan.sizes; }
  /// Called after the grid pass and before the refinement of crossovers.
  virtual void repeat_grid(Sampler& /*sampler*/, const std::vector<SizeSweep>& /*sweeps*/,
                           int /*pass_count*/, const ProgressCallback& /*report*/) const {}
  /// The series whose crossovers are refined.
  virtual std::vector<SeriesPair> select_series_pairs(const Run& run,
                                                      const std::vector<SizeSweep>& sweeps) const;
  /// The duration of one pass after a grid that takes `grid_seconds`.
  virtual double estimate_pass_seconds(const Run& run, const std::vector<SizeSweep>& sweeps,
                                       double grid_seconds) const;
};

}  // namespace breakeven
