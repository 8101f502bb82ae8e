#pragma once

#include <string>
#include <vector>

#include "gui/plot/figure.hpp"
#include "gui/views/view_input.hpp"

/// Display units of speed. `Unit::microseconds` means time per call with values in seconds, since
/// axes and text choose their own SI prefix.
namespace breakeven::gui {

/// The units that apply to `problem`.
std::vector<Unit> listUnits(const Problem& problem);
/// The user's selected unit, or else the workload's default. `viewInput.focus` must be set.
Unit unitOf(const ViewInput& viewInput);

/// "GB/s", "ns per matrix" or "Time per call"
std::string labelOf(Unit unit, const Problem& problem);
/// The name of the quantity, such as "Bandwidth".
std::string quantityOf(Unit unit, const Problem& problem);
Axis axisOf(Unit unit, const Problem& problem);

double computeSpeed(const Point& point, double seconds, Unit unit);
/// For example, "383 GFLOP/s".
std::string speedText(double speed, Unit unit, const Problem& problem);
const Vertices& speedsOf(const SeriesAnalysis& trace, Unit unit);

constexpr bool isRate(Unit unit) { return unit == Unit::gflops || unit == Unit::gigabytes; }

}  // namespace breakeven::gui
