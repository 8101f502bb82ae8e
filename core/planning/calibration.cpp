#include "core/planning/calibration.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "core/planning/plan_expansion.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {

Plan calibration_plan() {
  Plan plan{.workloads = {"gemm", "gemv"},
            .shapes = {"d,d"},
            // Large sizes take the longest and scale most predictably, so their spacing is widest.
            .sizes = parse_sizes("3,7,12,19,30,45,67,100,141,199,283,397,563,853,1499,3001"),
            .reuse = {16},
            .modes = {TransferMode::once, TransferMode::always, TransferMode::resident},
            .hosts = {HostMemoryKind::pinned, HostMemoryKind::pageable},
            .passes = 0};
  constexpr std::array sides{"d", "d/4", "d/16", "d/64"};
  for (const std::string m : sides) {
    for (const std::string n : sides) {
      for (const std::string k : sides) {
        if (m == "d" || n == "d" || k == "d")
          plan.shapes.push_back(std::format("{},{},{}", m, n, k));
      }
    }
  }
  for (const int ratio : {2, 4, 8, 16, 32, 64, 256})
    plan.shapes.insert(plan.shapes.end(),
                       {std::format("d,d/{}", ratio), std::format("d/{},d", ratio)});
  return plan;
}

void fit_calibration(Plan& plan) {
  const Plan defaults = calibration_plan();
  const auto is_default = [&defaults](const std::string& name) {
    return std::ranges::contains(defaults.workloads, find_workload(name).name);
  };
  if (!std::ranges::all_of(plan.workloads, is_default)) {
    plan.shapes = {"all"};
    if (plan.sizes == defaults.sizes) plan.sizes = {.high = default_max_size(plan)};
    return;
  }
  std::erase_if(plan.shapes, [&plan](const std::string& shape) {
    return std::ranges::none_of(plan.workloads, [&shape](const std::string& name) {
      return find_workload(name).dimensions.size() == split(shape, ',').size();
    });
  });
}

}  // namespace breakeven
