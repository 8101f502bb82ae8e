#include "gui/views/display_units.hpp"

#include <algorithm>
#include <format>

#include "core/report/format.hpp"
#include "core/util/units.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven::gui {

std::vector<Unit> listUnits(const Problem& problem) {
  const Workload& workload = find_workload(problem.workload);
  const bool computes = workload.flops({problem, problem.shape.size_at_least(1).value_or(1)}) > 0;
  std::vector<Unit> units;
  for (const Term<Unit>& term : terms<Unit>()) {
    const bool lacks = (term.value == Unit::gflops && !computes) ||
                       (term.value == Unit::nanoseconds_per_item && workload.items == nullptr);
    if (!lacks || term.value == workload.unit) units.push_back(term.value);
  }
  return units;
}

Unit unitOf(const ViewInput& viewInput) {
  const Unit declared = find_workload(viewInput.focus.problem().workload).unit;
  const auto chosen = viewInput.units.find(declared);
  return chosen != viewInput.units.end() &&
                 std::ranges::contains(listUnits(viewInput.focus.problem()), chosen->second)
             ? chosen->second
             : declared;
}

std::string labelOf(Unit unit, const Problem& problem) {
  return unit == Unit::microseconds ? quantityOf(unit, problem)
                                    : format_unit(find_workload(problem.workload), unit);
}

std::string quantityOf(Unit unit, const Problem& problem) {
  if (isRate(unit)) return unit == Unit::gflops ? "Throughput" : "Bandwidth";
  return std::format("Time per {}",
                     unit == Unit::microseconds ? "call" : find_workload(problem.workload).item);
}

Axis axisOf(Unit unit, const Problem& problem) {
  constexpr double margin = 0.06;
  const std::string quantity = quantityOf(unit, problem);
  if (unit == Unit::microseconds) return {quantity, Notation::seconds, {}, margin};
  const std::string_view symbol = get_description(unit);
  return {std::format("{} ({})", quantity, symbol), Notation::number, {}, margin};
}

double computeSpeed(const Point& point, double seconds, Unit unit) {
  return unit == Unit::microseconds ? seconds : point.work.in(unit, seconds);
}

std::string speedText(double speed, Unit unit, const Problem& problem) {
  return unit == Unit::microseconds ? format_seconds(speed)
                                    : format_number(speed) + " " + labelOf(unit, problem);
}

const Vertices& speedsOf(const SeriesAnalysis& trace, Unit unit) {
  if (isRate(unit)) return unit == Unit::gflops ? trace.rates : trace.bandwidths;
  return unit == Unit::microseconds ? trace.times : trace.itemTimes;
}

}  // namespace breakeven::gui
