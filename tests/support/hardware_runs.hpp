#pragma once

#include "core/measure/benchmark_runner.hpp"
#include "core/model/point.hpp"

namespace breakeven::test {

/// The process-wide BenchmarkRunner.
BenchmarkRunner& runner();
/// Frees the runner's memory before CUDA shuts down; static destructors run too late for that.
void close_runner();

Run measured(const Plan& plan, const Run* against = nullptr);

/// Runs `plan` with the CPU's BLAS library substituted for the GPU in every GPU series.
Run measured_against_itself(const Plan& plan);

/// Every point of every series.
std::vector<Point> all_points(const Run& run);

}  // namespace breakeven::test
