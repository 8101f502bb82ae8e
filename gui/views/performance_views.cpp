// The charts that compare the series of one problem by size.

#include <format>

#include "core/report/cluster_format.hpp"
#include "core/report/format.hpp"
#include "core/util/units.hpp"
#include "core/workloads/comm/comm_benchmark.hpp"
#include "gui/views/chart_builders.hpp"
#include "gui/views/comm_annotations.hpp"
#include "gui/views/display_units.hpp"
#include "gui/views/overlays.hpp"
#include "gui/views/result_summary.hpp"

namespace breakeven::gui {
namespace {

/// Plots a series' speed in `unit`, or its speed-up if `unit` is unset.
struct CurveFactory {
  std::optional<Unit> unit;

  Curve operator()(const DisplaySeries& displaySeries) const {
    return unit ? speedCurve(displaySeries, *unit) : speedupCurve(displaySeries);
  }
  bool draws(const DisplaySeries& displaySeries) const {
    return unit || displaySeries.series->on_gpu();
  }
};

constexpr double winTint = 0.07;
constexpr std::size_t maxSmallCharts = 150;

double real(std::int64_t size) { return static_cast<double>(size); }

void addCurves(Subplot& panel, const std::vector<DisplaySeries>& displayedSeries,
               CurveFactory curveOf) {
  for (const DisplaySeries& displaySeries : displayedSeries) {
    if (curveOf.draws(displaySeries)) panel.curves.push_back(curveOf(displaySeries));
  }
}

/// Adds the overlays' curves, and legend entries for pinned series that the selected run lacks.
void addOverlays(Figure& page, const ViewInput& viewInput, const std::vector<DisplaySeries>& own,
                 const std::vector<Overlay>& overlays, CurveFactory curveOf) {
  std::set<std::string> listed;
  for (const DisplaySeries& displaySeries : own) listed.insert(displaySeries.key);
  for (const Overlay& overlay : overlays) {
    for (const DisplaySeries& displaySeries : overlay.displayedSeries) {
      if (!curveOf.draws(displaySeries) || viewInput.hidden.contains(overlay.key)) continue;
      if (overlay.isPinned() && listed.insert(displaySeries.key).second)
        page.legend.push_back({displaySeries.key, displaySeries.name, displaySeries.pen});
      if (viewInput.hidden.contains(displaySeries.key)) continue;
      Curve& curve = page.panels.front().curves.emplace_back(curveOf(displaySeries));
      curve.name = overlay.name + ": " + curve.name;
    }
  }
}

/// Adds `displayedSeries`, then each sibling run's series that depend on the BLAS library. With
/// sibling runs, the names of such series include the library.
void addWithSiblings(Figure& page, const ViewInput& viewInput,
                     std::vector<DisplaySeries> displayedSeries, CurveFactory curveOf) {
  const bool relative = !curveOf.unit;
  const auto depends = [=](const DisplaySeries& displaySeries) {
    return displaySeries.series->on_gpu() == relative;
  };
  const auto suffixOf = [=](const RunSnapshot& run) {
    return (relative ? ", against " : ", ") + getLibraryName(run);
  };
  std::set<ColorRole> taken;
  for (DisplaySeries& displaySeries : displayedSeries) {
    taken.insert(displaySeries.pen.color);
    if (depends(displaySeries) && !viewInput.siblingRuns.empty())
      displaySeries.name += suffixOf(*viewInput.focus.run);
  }
  addCurves(page.panels.front(), displayedSeries, curveOf);
  std::size_t slot = 0;
  for (const RunSnapshotPtr& siblingRun : viewInput.siblingRuns) {
    for (DisplaySeries& displaySeries : listDisplaySeries(focusIn(siblingRun, viewInput.focus))) {
      if (!depends(displaySeries)) continue;
      // Start at green (index 4): the common transfer modes use the hues before it.
      const auto getColorRoleAt = [](std::size_t at) {
        return static_cast<ColorRole>((at + 4) % hues);
      };
      while (slot < hues && taken.contains(getColorRoleAt(slot))) ++slot;
      displaySeries.pen = {getColorRoleAt(slot), displaySeries.pen.dash + slot / hues};
      ++slot;
      displaySeries.key += suffixOf(*siblingRun);
      displaySeries.name += suffixOf(*siblingRun);
      page.panels.front().curves.push_back(curveOf(displaySeries));
    }
    const BlasInfo& blas = siblingRun->header->taken.machine.blas;
    append(page.caption,
           std::format("Also {} {}, in a run of its own{}.", blas.library, blas.version,
                       siblingRun->complete() ? "" : " that is not complete"),
           "\n");
  }
}

void shadeWins(Subplot& panel, const DisplaySeries& lead) {
  const Threshold& threshold = *lead.trace->threshold;
  std::vector<SizeRange> wins = threshold.earlier;
  if (threshold.verdict == Verdict::offload) wins.push_back({threshold.size, threshold.top});
  for (const SizeRange& win : wins) {
    panel.patches.push_back({lead.pen.color, winTint, {real(win.from), real(win.to)}});
  }
}

LegendEntry winsEntry(const DisplaySeries& lead) {
  std::string name = std::format("GPU {}", get_name(lead.series->mode));
  if (lead.series->impl != Implementation::library)
    name += std::format(", {},", get_name(lead.series->impl));
  return {"", name + " wins", lead.pen, Form::shade, false, 2 * winTint};
}

void markThreshold(Subplot& panel, const DisplaySeries& displaySeries) {
  const std::optional<Threshold>& threshold = displaySeries.trace->threshold;
  if (!threshold || threshold->verdict != Verdict::offload) return;
  panel.markers.push_back({displaySeries.key,
                           displaySeries.pen,
                           real(threshold->size),
                           {real(threshold->low), real(threshold->high)},
                           format_threshold(*threshold)});
}

/// Marks the threshold of `lead` in each run. These markers come first, so their labels have
/// priority in the layout.
void markLead(Figure& page, const ViewInput& viewInput, const DisplaySeries& lead,
              const std::vector<Overlay>& overlays) {
  Subplot& panel = page.panels.front();
  markThreshold(panel, lead);
  bool compared = false;
  for (const Overlay& overlay : overlays) {
    if (!overlay.isPinned() || viewInput.hidden.contains(overlay.key)) continue;
    compared = true;
    for (const DisplaySeries& matchingSeries : overlay.displayedSeries) {
      if (matchingSeries.key == lead.key) markThreshold(panel, matchingSeries);
    }
  }
  shadeWins(panel, lead);
  if (panel.patches.empty()) return;
  page.legend.push_back(winsEntry(lead));
  if (compared) append(page.legend.back().name, viewInput.name, " on ");
}

Figure buildPerformanceFigure(const ViewInput& viewInput, std::string subtitle, Axis y,
                              CurveFactory curveOf) {
  Figure page{.subtitle = std::move(subtitle), .x = sizeAxis(viewInput.focus), .y = std::move(y)};
  Subplot& panel = page.panels.emplace_back();
  std::vector<DisplaySeries> displayedSeries = listDisplaySeries(viewInput.focus);
  const std::vector<Overlay> overlays = listOverlays(viewInput, displayedSeries);
  nameInCommon(displayedSeries, overlays, viewInput.hidden);
  addOverlays(page, viewInput, displayedSeries, overlays, curveOf);
  nameRuns(page, viewInput, overlays);
  addWithSiblings(page, viewInput, displayedSeries, curveOf);
  const DisplaySeries* lead = findPrimarySeries(displayedSeries, viewInput.hidden);
  if (lead != nullptr) markLead(page, viewInput, *lead, overlays);
  for (const DisplaySeries& displaySeries : displayedSeries) {
    if (&displaySeries != lead) markThreshold(panel, displaySeries);
  }
  if (is_communication(viewInput.focus.problem())) markCrossovers(page, viewInput, displayedSeries);
  return page;
}

/// The plan's maximum size, so that the axis is stable while points arrive. For a complete run, the
/// largest measured size, which the time budget or memory may have limited.
std::int64_t topOf(const RunSnapshot& run) {
  std::int64_t top = 0;
  for (SeriesId id = 0; run.complete() && id < run.traces.size(); ++id) {
    if (!run.trace(id).points.empty()) top = std::max(top, run.trace(id).points.back().size);
  }
  return top > 0 ? top : run.header->plan.sizes.high;
}

Figure speedPage(const ViewInput& viewInput, Unit unit) {
  const Problem& problem = viewInput.focus.problem();
  const char* figures = viewInput.focus.run->header->plan.one_sample
                            ? ": one sample at each size"
                            : ", with 95% confidence intervals";
  Figure page = buildPerformanceFigure(viewInput, quantityOf(unit, problem) + figures,
                                       axisOf(unit, problem), {unit});
  page.markersBelow = unit != Unit::microseconds;
  return page;
}

Axis speedupAxis() { return {"Speed-up over the CPU", Notation::factor, {0.5, 2}, 0.06}; }

Curve parityLine() {
  return {
      .pen = {ColorRole::blue}, .form = Form::guide, .vertices = Vertices({{1e-9, 1}, {1e15, 1}})};
}

}  // namespace

Axis sizeAxis(const Selection& focus) {
  const Shape& shape = focus.problem().shape;
  const SizeSpec& sizes = focus.run->header->plan.sizes;
  Axis axis{
      std::format("Size (largest dimension of {})", shape.text()), Notation::count, {}, 0.015};
  if (shape.rank() == 1)
    axis.title =
        std::format("Size ({})", find_workload(focus.problem().workload).dimensions.front());
  for (const auto size : {shape.size_at_least(sizes.low), shape.size_at_most(topOf(*focus.run))}) {
    if (size && shape.varies()) axis.data.include(real(*size));
  }
  return axis;
}

std::string formatSizeLabel(const Problem& problem, std::int64_t size) {
  if (is_communication(problem))
    return std::format("Size {} (messages of {})", size, format_message_size(problem, size));
  if (problem.shape.rank() == 1) return std::format("Size {}", size);
  return std::format("Size {} ({})", size, format_dims(problem.shape.dims(size)));
}

std::string withError(const std::string& speed, const Point& point) {
  return point.error ? speed + ", error " + format_relative_error(*point.error) : speed;
}

Curve speedCurve(const DisplaySeries& displaySeries, Unit unit) {
  Curve curve{displaySeries.key, displaySeries.name, displaySeries.pen, Form::line,
              speedsOf(*displaySeries.trace, unit)};
  curve.read = [unit, trace = displaySeries.trace, series = *displaySeries.series](std::size_t at) {
    const Point& point = trace->points[at];
    const auto words = [&](double speed) { return speedText(speed, unit, series.problem); };
    Tooltip readout{formatSizeLabel(series.problem, point.size),
                    withError(words(computeSpeed(point, point.seconds, unit)), point)};
    if (series.origin == DataSource::recorded) {
      readout.detail = "From the recording, interpolated between its points";
      return readout;
    }
    Range spread;
    for (const double seconds : trace->samplesOf(at)) {
      readout.samples.push_back(computeSpeed(point, seconds, unit));
      spread.include(readout.samples.back());
    }
    readout.detail = std::format("{} samples, from {} to {}\nCheck: {}", readout.samples.size(),
                                 words(spread.low), words(spread.high), formatPointStatus(point));
    return readout;
  };
  return curve;
}

Curve speedupCurve(const DisplaySeries& displaySeries) {
  Curve curve{displaySeries.key, displaySeries.name, displaySeries.pen, Form::line,
              displaySeries.trace->speedups};
  curve.read = [trace = displaySeries.trace,
                problem = displaySeries.series->problem](std::size_t at) {
    const SpeedupEstimate& margin = trace->margins[at];
    Tooltip readout{formatSizeLabel(problem, margin.size), format_number(margin.speedup()) + "×",
                    margin.wins()    ? "The GPU wins"
                    : margin.loses() ? "The CPU wins"
                                     : "Too close to call"};
    if (const Point* point = trace->pointAt(margin.size)) {
      readout.value = withError(readout.value, *point);
      readout.detail += formatGpuStateRemarks(*point);
    }
    return readout;
  };
  return curve;
}

Figure throughputPage(const ViewInput& viewInput) {
  return speedPage(viewInput, unitOf(viewInput));
}

Figure timePage(const ViewInput& viewInput) { return speedPage(viewInput, Unit::microseconds); }

Figure speedupPage(const ViewInput& viewInput) {
  if (find_workload(viewInput.focus.problem().workload).cpu_impls.empty())
    return {.placeholder = "This workload has no CPU side to be compared with."};
  Figure page = buildPerformanceFigure(viewInput, "Speed-up over the CPU: above 1× the GPU wins",
                                       speedupAxis(), {});
  page.markersBelow = true;
  page.panels.front().curves.push_back(parityLine());
  return page;
}

Figure overviewPage(const ViewInput& viewInput) {
  Figure page{.title = "Where the GPU pays",
              .subtitle = "Each problem's threshold, and its speed-up over the CPU",
              .x = sizeAxis(viewInput.focus),
              .y = speedupAxis()};
  page.x.title = "Size (largest dimension that varies)";
  const std::size_t series_by_problem = viewInput.focus.run->series_by_problem.size();
  if (series_by_problem > maxSmallCharts) {
    page.caption = std::format("The first {} of {} problems. The table of thresholds has all.",
                               maxSmallCharts, series_by_problem);
  }
  for (std::size_t problemIndex = 0; problemIndex < std::min(series_by_problem, maxSmallCharts);
       ++problemIndex) {
    const Selection focus{viewInput.focus.run, problemIndex, viewInput.focus.reuse};
    const std::vector<DisplaySeries> displayedSeries = listDisplaySeries(focus);
    Subplot panel{
        .title = format_problem(focus.problem()), .note = "no threshold", .opens = problemIndex};
    panel.curves.push_back(parityLine());
    addCurves(panel, displayedSeries, {});
    if (const DisplaySeries* lead = findPrimarySeries(displayedSeries, viewInput.hidden)) {
      shadeWins(panel, *lead);
      if (page.legend.empty()) page.legend.push_back(winsEntry(*lead));
      const bool asListed = page.legend.front().name == winsEntry(*lead).name;
      panel.note = asListed ? "" : get_name(lead->series->mode);
      if (!asListed && lead->series->impl != Implementation::library)
        append(panel.note, std::string(get_name(lead->series->impl)), ", ");
      append(panel.note, format_threshold(*lead->trace->threshold), ": ");
    }
    page.panels.push_back(std::move(panel));
  }
  return page;
}

}  // namespace breakeven::gui
