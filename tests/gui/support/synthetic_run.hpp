#pragma once

#include "core/model/run.hpp"

namespace breakeven::test {

/// The machine behind `makeSyntheticRun`, per second.
inline constexpr double madeUpCpuFlops = 1e11;
inline constexpr double madeUpGpuFlops = 1e13;
inline constexpr double madeUpLinkBytes = 5e10;

/// Every grid size of the plan, from a formula and seeded noise, one visit each millisecond.
Run makeSyntheticRun(const Plan& plan, double noise = 0.01);
/// With other series than the plan has. Own code computes four times as fast.
Run makeSyntheticRun(const Plan& plan, const std::vector<Series>& series, double noise = 0.01);

}  // namespace breakeven::test
