// The chart of one problem's speed and numerical error in each precision of the run.

#include <array>
#include <format>

#include "core/report/format.hpp"
#include "core/util/units.hpp"
#include "gui/views/chart_builders.hpp"
#include "gui/views/display_units.hpp"
#include "gui/views/result_summary.hpp"

namespace breakeven::gui {
namespace {

std::vector<Selection> inEachPrecision(const Selection& focus) {
  std::vector<Selection> all;
  Problem requested = focus.problem();
  for (std::size_t problemIndex = 0; problemIndex < focus.run->series_by_problem.size();
       ++problemIndex) {
    requested.precision = focus.run->problem(problemIndex).precision;
    if (requested == focus.run->problem(problemIndex))
      all.push_back({focus.run, problemIndex, focus.reuse});
  }
  return all;
}

Curve precisionCurve(DisplaySeries displaySeries, Unit unit) {
  constexpr std::array colors{ColorRole::vermilion, ColorRole::blue, ColorRole::green,
                              ColorRole::purple, ColorRole::orange};
  const Series& series = *displaySeries.series;
  const auto precision = static_cast<std::size_t>(series.problem.precision);
  displaySeries.pen = {colors[precision % colors.size()], series.on_gpu() ? 0U : 2U};
  displaySeries.key = displaySeries.name =
      format_routine(series.problem) + (series.on_gpu() ? "" : " on the CPU");
  Curve curve = speedCurve(displaySeries, unit);
  if (const std::optional<double>& error = displaySeries.trace->worstError;
      error && series.on_gpu())
    curve.remark = "error up to " + format_relative_error(*error);
  return curve;
}

/// The primary series in each precision. Transfers would mask much of the difference, so the
/// resident series of the same implementation is preferred.
std::vector<DisplaySeries> gpuInEachPrecision(const ViewInput& viewInput) {
  const std::vector<DisplaySeries> own = listDisplaySeries(viewInput.focus);
  const DisplaySeries* model = findPrimarySeries(own, viewInput.hidden);
  if (model == nullptr) return {};
  for (const DisplaySeries& displaySeries : own) {
    if (displaySeries.series->mode == TransferMode::resident &&
        displaySeries.series->impl == model->series->impl &&
        !viewInput.hidden.contains(displaySeries.key))
      model = &displaySeries;
  }
  std::vector<DisplaySeries> all;
  for (const Selection& focus : inEachPrecision(viewInput.focus)) {
    for (const DisplaySeries& displaySeries : listDisplaySeries(focus)) {
      if (displaySeries.key == model->key) all.push_back(displaySeries);
    }
  }
  return all;
}

}  // namespace

bool hasPrecisions(const ViewInput& viewInput) {
  return inEachPrecision(viewInput.focus).size() > 1;
}

Figure precisionsPage(const ViewInput& viewInput) {
  const std::vector<DisplaySeries> displayedSeries = gpuInEachPrecision(viewInput);
  if (displayedSeries.size() < 2)
    return {.placeholder = "Measure several precisions to see them side by side."};
  const Unit unit = unitOf(viewInput);
  Figure page{.subtitle = "Speed and error in each precision, with 95% confidence intervals",
              .caption = "Solid lines: " + displayedSeries.front().name + ".",
              .x = sizeAxis(viewInput.focus),
              .y = axisOf(unit, viewInput.focus.problem())};
  std::vector<Curve>& curves = page.panels.emplace_back().curves;
  for (const DisplaySeries& displaySeries : displayedSeries)
    curves.push_back(precisionCurve(displaySeries, unit));
  for (const Selection& focus : inEachPrecision(viewInput.focus)) {
    const DisplaySeries first = listDisplaySeries(focus).at(0);
    if (!first.series->on_gpu() && !first.series->fallback)
      curves.push_back(precisionCurve(first, unit));
  }
  return page;
}

ResultSummary precisionsAnswer(const ViewInput& viewInput) {
  const std::vector<DisplaySeries> displayedSeries = gpuInEachPrecision(viewInput);
  std::vector<std::pair<const Point*, const Problem*>> tops;
  for (const DisplaySeries& displaySeries : displayedSeries) {
    const std::vector<Point>& reached = displayedSeries.front().trace->points;
    const Point* point =
        reached.empty() ? nullptr : displaySeries.trace->pointAt(reached.back().size);
    if (point != nullptr && point->check != VerificationStatus::failed)
      tops.emplace_back(point, &displaySeries.series->problem);
  }
  if (tops.size() < 2) return summarizeResults(viewInput);
  std::ranges::sort(tops, {}, [](const auto& top) { return top.first->seconds; });
  ResultSummary answer{
      std::format("At size {}, {} is {}× as fast as {} on the GPU", tops.front().first->size,
                  formatTitle(*tops.front().second),
                  format_number(tops.back().first->seconds / tops.front().first->seconds),
                  formatTitle(*tops.back().second)),
      {},
      formatDataSource(*viewInput.focus.run)};
  const Unit unit = unitOf(viewInput);
  for (const auto& [point, problem] : tops) {
    append(
        answer.detail,
        std::format("{}: {}.", get_name(problem->precision),
                    withError(speedText(computeSpeed(*point, point->seconds, unit), unit, *problem),
                              *point)));
  }
  return answer;
}

}  // namespace breakeven::gui
