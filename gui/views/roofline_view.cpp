
#include <algorithm>
#include <cmath>

#include "core/util/units.hpp"
#include "gui/views/chart_builders.hpp"
#include "gui/views/display_units.hpp"
#include "gui/views/result_summary.hpp"

namespace breakeven::gui {
namespace {

/// Includes other problems of the same precision, which may come closer to the peak rates.
PeakRates ceilingsFor(const Selection& focus) {
  PeakRates ceilings;
  for (SeriesId id = 0; id < focus.run->traces.size(); ++id) {
    if (focus.run->series(id).problem.precision == focus.problem().precision) {
      ceilings = highest(ceilings, focus.run->trace(id).ceilings);
    }
  }
  return ceilings;
}

void addRoof(Figure& page, const std::string& key, const std::string& rates, LineStyle pen,
             const RooflinePeak& roof) {
  if (roof.flops <= 0 || roof.bytes <= 0) return;
  const double ridge = roof.flops / roof.bytes;
  const double peak = roof.flops * 1e-9;
  std::vector<Vertex> line;
  // Many vertices, because the slope is curved when only one axis is logarithmic.
  for (int step = -160; step <= 0; ++step) {
    const double share = std::exp2(step / 6.0);
    line.push_back({ridge * share, peak * share});
  }
  line.push_back({1e15, peak});
  page.panels.front().curves.push_back(
      {key, key + ": " + rates, pen, Form::guide, Vertices(std::move(line))});
  page.y.data.include(peak);
}

std::string bandwidthText(double bytes) { return format_number(bytes * 1e-9) + " GB/s"; }

std::string roofText(const RooflinePeak& roof) {
  return format_number(roof.flops * 1e-9) + " GFLOP/s, " + bandwidthText(roof.bytes);
}

Curve rooflineDots(const DisplaySeries& displaySeries) {
  Curve curve{displaySeries.key, displaySeries.name, displaySeries.pen, Form::dots,
              displaySeries.trace->roofline};
  curve.read = [trace = displaySeries.trace, series = *displaySeries.series](std::size_t at) {
    const Point& point = trace->points[at];
    return Tooltip{formatSizeLabel(series.problem, point.size),
                   withError(format_number(point.gflops()) + " GFLOP/s", point),
                   format_number(compute_intensity(series, point.work)) + " flops per byte"};
  };
  return curve;
}

}  // namespace

Figure rooflinePage(const ViewInput& viewInput) {
  if (!std::ranges::contains(listUnits(viewInput.focus.problem()), Unit::gflops))
    return {.placeholder = "This workload does no arithmetic, so it has no roofline."};
  Figure page{
      .title = formatTitle(viewInput.focus.problem()) + ": roofline",
      .subtitle = "Each dot is one size",
      .caption = "Ceilings are the highest rates that this run reached, caches included.",
      .x = {"Flops per byte (over the link, where data is copied)", Notation::number, {}, 0.06},
      .y = {"Throughput (GFLOP/s)", Notation::number, {}, 0.06},
      .xIsSize = false,
      .panels = {Subplot{}}};
  for (const DisplaySeries& displaySeries : listDisplaySeries(viewInput.focus)) {
    page.panels.front().curves.push_back(rooflineDots(displaySeries));
  }
  const auto [cpu, gpu, link, gpuPeakFlops] = ceilingsFor(viewInput.focus);
  const std::string recorded = viewInput.focus.run->header->recorded ? " (recorded)" : "";
  addRoof(page, "CPU ceiling", roofText(cpu), {ColorRole::blue}, cpu);
  addRoof(page, "GPU ceiling" + recorded, roofText(gpu), {ColorRole::green, 1}, gpu);
  addRoof(page, "Link ceiling" + recorded, bandwidthText(link), {ColorRole::text, 2},
          {gpu.flops, link});
  return page;
}

}  // namespace breakeven::gui
