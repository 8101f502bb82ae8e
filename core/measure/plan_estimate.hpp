#pragma once

#include <cstdint>

#include "core/analysis/peak_rates.hpp"
#include "core/model/machine_info.hpp"
#include "core/model/plan.hpp"

namespace breakeven {

/// The predicted cost of a plan. `seconds` is accurate to within a small factor.
struct PlanEstimate {
  std::int64_t series = 0;
  double seconds = 0;
  double bytes = 0;  ///< The operands of the largest problem.
};

/// A subsample of a plan's sizes, in which each represents `weight` sizes.
struct SizeSample {
  std::vector<std::int64_t> sizes;
  double weight = 1;
};

SizeSample sample_sizes(const Shape& shape, const SizeSpec& all);

/// For a single-process plan. `known` holds the rates measured on this machine; typical values
/// replace missing ones. Throws InputError if `plan` is invalid.
PlanEstimate estimate_plan(const Plan& plan, int default_threads, bool measures_gpu,
                           PeakRates known, const std::optional<GpuInfo>& gpu = {});

}  // namespace breakeven
