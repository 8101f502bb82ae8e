
#include <array>
#include <format>

#include "core/util/units.hpp"
#include "gui/views/chart_builders.hpp"
#include "gui/views/result_summary.hpp"

namespace breakeven::gui {
namespace {

constexpr std::array splitParts{&TimeBreakdown::upload, &TimeBreakdown::compute,
                                &TimeBreakdown::download};

double totalOf(const TimeBreakdown& split) { return split.upload + split.compute + split.download; }

Subplot splitPanel(const DisplaySeries& displaySeries) {
  auto points = std::make_shared<std::vector<const Point*>>();
  for (const Point& point : displaySeries.trace->points) {
    if (point.split && totalOf(*point.split) > 0 && point.check != VerificationStatus::failed) {
      points->push_back(&point);
    }
  }
  Subplot panel{.title = displaySeries.name};
  for (std::size_t part = 0; part < splitParts.size(); ++part) {
    const auto phase = static_cast<Phase>(part);
    Curve curve{"", labelOf(phase), {getColorRole(phase)}, Form::area};
    curve.vertices = makeVertices(*points, [&](const Point* point) {
      const double percent = 100 / totalOf(*point->split);
      double floor = 0;
      for (std::size_t below = 0; below < part; ++below)
        floor += percent * (*point->split).*splitParts[below];
      const double share = percent * (*point->split).*splitParts[part];
      return Vertex{static_cast<double>(point->size), floor + share / 2, floor, floor + share};
    });
    // `trace` is captured because it owns the elements of `points`.
    curve.read = [=, trace = displaySeries.trace,
                  problem = displaySeries.series->problem](std::size_t at) {
      const Point& point = *(*points)[at];
      const double seconds = (*point.split).*splitParts[part];
      return Tooltip{formatSizeLabel(problem, point.size),
                     std::format("{} ({:.0f}%)", format_seconds(seconds),
                                 100 * seconds / totalOf(*point.split)),
                     "The whole call, with the host's share: " + format_seconds(point.seconds)};
    };
    panel.curves.push_back(std::move(curve));
  }
  return panel;
}

}  // namespace

std::string labelOf(Phase phase) {
  return std::array{"Upload", "Compute", "Download"}[static_cast<std::size_t>(phase)];
}

ColorRole getColorRole(Phase phase) {
  return std::array{ColorRole::orange, ColorRole::green,
                    ColorRole::plum}[static_cast<std::size_t>(phase)];
}

void listPhases(Figure& page) {
  for (const Term<Phase>& phase : terms<Phase>())
    page.legend.push_back({"", labelOf(phase.value), {getColorRole(phase.value)}, Form::area});
}

Figure splitPage(const ViewInput& viewInput) {
  Figure page{.title = formatTitle(viewInput.focus.problem()) + ": where the time goes",
              .subtitle = "Shares of the GPU's time per call, on the card's clock",
              .placeholder = "No series with timed transfers to show.",
              .x = sizeAxis(viewInput.focus),
              .y = {"Share of the GPU's time", Notation::percent, {0, 100}, 0, true}};
  page.x.margin = 0;
  for (const DisplaySeries& displaySeries : listDisplaySeries(viewInput.focus)) {
    if (!displaySeries.series->on_gpu() || displaySeries.series->mode == TransferMode::resident)
      continue;
    Subplot panel = splitPanel(displaySeries);
    if (!panel.curves.front().vertices.empty()) page.panels.push_back(std::move(panel));
  }
  listPhases(page);
  return page;
}

}  // namespace breakeven::gui
