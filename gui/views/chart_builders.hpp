#pragma once

#include "gui/plot/figure.hpp"
#include "gui/views/result_summary.hpp"
#include "gui/views/view_input.hpp"

/// Chart builders; `viewInput.focus` must be set. `buildFigure` adds the common elements.
namespace breakeven::gui {

Figure throughputPage(const ViewInput& viewInput);
Figure timePage(const ViewInput& viewInput);
Figure speedupPage(const ViewInput& viewInput);
Figure overviewPage(const ViewInput& viewInput);
Figure splitPage(const ViewInput& viewInput);
Figure rooflinePage(const ViewInput& viewInput);
Figure reusePage(const ViewInput& viewInput);
Figure errorPage(const ViewInput& viewInput);
Figure precisionsPage(const ViewInput& viewInput);
Figure timelinePage(const ViewInput& viewInput);
Figure advicePage(const ViewInput& viewInput);

ResultSummary precisionsAnswer(const ViewInput& viewInput);
ResultSummary timelineAnswer(const ViewInput& viewInput);

bool hasErrors(const ViewInput& viewInput);
bool hasPrecisions(const ViewInput& viewInput);
bool hasTimelines(const ViewInput& viewInput);
/// The sizes that have a timeline, ascending, and the size to display (0 if there is none).
std::vector<std::int64_t> timelineSizes(const Selection& focus);
std::int64_t timelineSize(const ViewInput& viewInput);

/// The display name of `phase`, such as "Upload".
std::string labelOf(Phase phase);
ColorRole getColorRole(Phase phase);
/// Adds the phases to the legend.
void listPhases(Figure& page);

/// Covers the plan's whole size range, so that the axis is stable while points arrive.
Axis sizeAxis(const Selection& focus);
/// For example, "Size 128 (128x128x128)".
std::string formatSizeLabel(const Problem& problem, std::int64_t size);

/// `speed`, followed by the relative error of `point` if it was measured.
std::string withError(const std::string& speed, const Point& point);

Curve speedCurve(const DisplaySeries& displaySeries, Unit unit);
/// The speed-up over the CPU by size.
Curve speedupCurve(const DisplaySeries& displaySeries);

}  // namespace breakeven::gui
