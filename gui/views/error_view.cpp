#include "core/report/format.hpp"
#include "gui/views/chart_builders.hpp"
#include "gui/views/display_units.hpp"
#include "gui/views/result_summary.hpp"

namespace breakeven::gui {
namespace {

Curve errorCurve(const DisplaySeries& displaySeries, Unit unit) {
  Curve curve{displaySeries.key, displaySeries.name, displaySeries.pen, Form::line,
              displaySeries.trace->errors};
  curve.read = [unit, trace = displaySeries.trace,
                problem = displaySeries.series->problem](std::size_t at) {
    const Point& point = *trace->pointAt(static_cast<std::int64_t>(trace->errors[at].x));
    return Tooltip{
        formatSizeLabel(problem, point.size),
        withError(speedText(computeSpeed(point, point.seconds, unit), unit, problem), point),
        "Check: " + formatPointStatus(point)};
  };
  return curve;
}

}  // namespace

bool hasErrors(const ViewInput& viewInput) {
  return std::ranges::any_of(
      viewInput.focus.run->series_by_problem[viewInput.focus.problemIndex],
      [&](SeriesId id) { return viewInput.focus.run->trace(id).worstError.has_value(); });
}

Figure errorPage(const ViewInput& viewInput) {
  Figure page{.title = formatTitle(viewInput.focus.problem()) + ": measured error",
              .subtitle = "Each result against an independent computation, relative to its scale",
              .placeholder = hasErrors(viewInput) ? "Every result is exact."
                                                  : "This run holds no measured errors.",
              .x = sizeAxis(viewInput.focus),
              .y = {"Relative error", Notation::scientific, {}, 0.08}};
  Subplot panel;
  bool exact = false;
  for (const DisplaySeries& displaySeries : listDisplaySeries(viewInput.focus)) {
    exact |= displaySeries.trace->exactResults > 0;
    if (!displaySeries.trace->errors.empty())
      panel.curves.push_back(errorCurve(displaySeries, unitOf(viewInput)));
  }
  if (panel.curves.empty()) return page;
  page.caption = "Series that run the same code on the same data lie on top of each other.";
  if (exact) append(page.caption, "Exact results are left out.");
  page.panels.push_back(std::move(panel));
  return page;
}

}  // namespace breakeven::gui
