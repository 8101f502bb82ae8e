#include "gui/views/overhead_view.hpp"

#include <cmath>
#include <format>

#include "core/util/units.hpp"
#include "gui/views/chart_builders.hpp"

namespace breakeven::gui {
namespace {

/// A series and the `Implementation::own` series that is otherwise identical.
struct Overhead {
  DisplaySeries displaySeries;
  std::shared_ptr<const SeriesAnalysis> own;
  Vertices ratios;

  bool isProtected() const { return displaySeries.series->impl != Implementation::library; }
};

Vertices ratiosOf(const SeriesAnalysis& trace, const SeriesAnalysis& own) {
  std::vector<Vertex> ratios;
  for (const Point& point : trace.points) {
    const Point* base = own.pointAt(point.size);
    if (base == nullptr || base->check == VerificationStatus::failed ||
        point.check == VerificationStatus::failed)
      continue;
    ratios.push_back({static_cast<double>(point.size), point.seconds / base->seconds,
                      point.low / base->seconds, point.high / base->seconds,
                      point.noisy() || base->noisy() ? PointFlag::noisy : PointFlag::none});
  }
  return Vertices(std::move(ratios));
}

std::vector<Overhead> overheadsOf(const ViewInput& viewInput) {
  const std::vector<DisplaySeries> displayedSeries = listDisplaySeries(viewInput.focus);
  std::vector<Overhead> overheads;
  for (const DisplaySeries& displaySeries : displayedSeries) {
    for (const DisplaySeries& own : displayedSeries) {
      if (own.series->impl != Implementation::own ||
          !differInCodeAlone(*displaySeries.series, *own.series))
        continue;
      overheads.push_back({displaySeries, own.trace, ratiosOf(*displaySeries.trace, *own.trace)});
    }
  }
  return overheads;
}

std::string percentMore(double ratio) { return std::format("{:+.1f}%", 100 * (ratio - 1)); }

Curve overheadCurve(const Overhead& overhead) {
  const DisplaySeries& displaySeries = overhead.displaySeries;
  Curve curve{displaySeries.key, displaySeries.name, displaySeries.pen, Form::line,
              overhead.ratios};
  if (!overhead.isProtected()) curve.name += ", library";
  curve.read = [overhead, problem = displaySeries.series->problem](std::size_t at) {
    const auto size = static_cast<std::int64_t>(overhead.ratios[at].x);
    return Tooltip{formatSizeLabel(problem, size), percentMore(overhead.ratios[at].y),
                   std::format("{} against {} for own",
                               format_seconds(overhead.displaySeries.trace->pointAt(size)->seconds),
                               format_seconds(overhead.own->pointAt(size)->seconds))};
  };
  return curve;
}

}  // namespace

bool hasOverheads(const ViewInput& viewInput) {
  return std::ranges::any_of(overheadsOf(viewInput), &Overhead::isProtected);
}

ResultSummary overheadAnswer(const ViewInput& viewInput) {
  ResultSummary answer = summarizeResults(viewInput);
  std::vector<Overhead> shown = overheadsOf(viewInput);
  std::erase_if(shown, [&](const Overhead& overhead) {
    return overhead.ratios.empty() || viewInput.hidden.contains(overhead.displaySeries.key);
  });
  // The last ABFT series is on the GPU, if any is, and has the strongest protection.
  const auto lead = std::ranges::find_last_if(shown, &Overhead::isProtected).begin();
  if (lead == shown.end()) return answer;
  const Series& series = *lead->displaySeries.series;
  const Vertex top = lead->ratios.back();
  answer.headline =
      std::format("{}: {} takes {:.1f}% {} time than own at n = {:.0f} on the {}",
                  formatTitle(series.problem), get_name(series.impl), 100 * std::abs(top.y - 1),
                  top.y < 1 ? "less" : "more", top.x, series.on_gpu() ? "GPU" : "CPU");
  std::string others;
  for (const Overhead& other : shown) {
    if (!differInCodeAlone(series, *other.displaySeries.series)) continue;
    const auto there = std::ranges::find(other.ratios, top.x, &Vertex::x);
    if (there == other.ratios.end()) continue;
    append(others,
           std::format("{} {}", get_name(other.displaySeries.series->impl), percentMore(there->y)),
           ", ");
  }
  answer.detail = others.empty() ? "" : "At that size: " + others + ".";
  return answer;
}

Figure overheadPage(const ViewInput& viewInput) {
  if (!hasOverheads(viewInput)) {
    return {.placeholder = "This needs potrf, with own and an abft variant."};
  }
  Figure page{
      .subtitle =
          "Time as a multiple of own, the same algorithm without protection. Lower is faster.",
      .x = sizeAxis(viewInput.focus),
      .y = {"Time relative to own", Notation::factor, {0.98, 1.05}, 0.06}};
  Subplot& panel = page.panels.emplace_back();
  panel.curves.push_back({.pen = {ColorRole::faint},
                          .form = Form::guide,
                          .vertices = Vertices({{1e-9, 1}, {1e15, 1}})});
  for (const Overhead& overhead : overheadsOf(viewInput))
    panel.curves.push_back(overheadCurve(overhead));
  return page;
}

}  // namespace breakeven::gui
