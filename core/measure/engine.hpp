#pragma once

#include <optional>

#include "core/measure/benchmark_target.hpp"
#include "core/measure/run_control.hpp"
#include "core/measure/sweep_strategy.hpp"
#include "core/model/refinement_range.hpp"
#include "core/model/run.hpp"

namespace breakeven {

/// Measures the points that `run` lacks, or only `refinement_range`: the grid from coarse to fine,
/// then each crossover in separate passes. The last event is a `RunEnd`, which also reports a
/// MeasurementError from `target`. Exceptions from `sink` propagate.
void run_engine(Run run, BenchmarkTarget& target, RunControl& run_control, const EventSink& sink,
                const std::optional<RefinementRange>& refinement_range = std::nullopt,
                const SweepStrategy& strategy = {});

}  // namespace breakeven
