
#include <array>
#include <cmath>
#include <format>
#include <map>
#include <numbers>

#include "core/report/format.hpp"
#include "core/util/strings.hpp"
#include "gui/views/chart_builders.hpp"
#include "gui/views/result_summary.hpp"

namespace breakeven::gui {
namespace {

struct SpeedupClass {
  const char* name;
  ColorRole color;
  double strength;
};

constexpr std::array speedupClasses{SpeedupClass{"CPU wins over 3×", ColorRole::blue, 0.5},
                                    SpeedupClass{"CPU wins", ColorRole::blue, 0.24},
                                    SpeedupClass{"Tie", ColorRole::faint, 0.1},
                                    SpeedupClass{"GPU wins", ColorRole::vermilion, 0.26},
                                    SpeedupClass{"GPU wins over 3×", ColorRole::vermilion, 0.54}};

const SpeedupClass& classifySpeedup(const SpeedupEstimate& margin) {
  static const double far = std::log(3.0);
  if (margin.loses()) return speedupClasses[margin.log_speedup < -far ? 0 : 1];
  if (margin.wins()) return speedupClasses[margin.log_speedup > far ? 4 : 3];
  return speedupClasses[2];
}

/// The range of cell `at`, bounded by the geometric means with its neighbors.
template <class ValueAt>
Range cellAround(std::size_t at, std::size_t count, double overhang, ValueAt valueAt) {
  const auto value = [&](std::size_t index) { return static_cast<double>(valueAt(index)); };
  return {at == 0 ? value(at) / overhang : std::sqrt(value(at - 1) * value(at)),
          at + 1 == count ? value(at) * overhang : std::sqrt(value(at) * value(at + 1))};
}

void addRow(Subplot& panel, const DisplaySeries& row, const Range& height) {
  const std::vector<SpeedupEstimate>& margins = row.trace->margins;
  const SpeedupClass* previous = nullptr;
  for (std::size_t at = 0; at < margins.size(); ++at) {
    const SpeedupClass& speedupClass = classifySpeedup(margins[at]);
    const Range width =
        cellAround(at, margins.size(), 1.1, [&](std::size_t index) { return margins[index].size; });
    if (&speedupClass != previous)
      panel.patches.push_back({speedupClass.color, speedupClass.strength, width, height});
    panel.patches.back().x.high = width.high;
    previous = &speedupClass;
  }
  Curve probe = speedupCurve(row);
  probe.key.clear();
  probe.name = std::format("Reuse {}", *row.series->reuse);
  probe.pen = {ColorRole::faint};
  probe.form = Form::probe;
  probe.vertices = makeVertices(row.trace->speedups, [&](const Vertex& vertex) {
    return Vertex{vertex.x, static_cast<double>(*row.series->reuse)};
  });
  panel.curves.push_back(std::move(probe));
}

/// Extends the frontier through the threshold of `row`, or breaks it if `row` has none.
void extendFrontier(Subplot& panel, const DisplaySeries& row, const Range& height) {
  const std::optional<Threshold>& threshold = row.trace->threshold;
  const bool crosses = threshold && threshold->verdict == Verdict::offload;
  if (!crosses || panel.frontier.empty()) panel.frontier.emplace_back();
  if (!crosses) return;
  const auto size = static_cast<double>(threshold->size);
  panel.frontier.back().insert(panel.frontier.back().end(),
                               {{size, height.low}, {size, height.high}});
}

}  // namespace

Figure reusePage(const ViewInput& viewInput) {
  const Selection& focus = viewInput.focus;
  Figure page{.title = formatTitle(focus.problem()) + ": who wins, by size and reuse",
              .subtitle = "Right of the frontier, offloading pays",
              .placeholder = "No series that copies its data once and reuses it.",
              .x = sizeAxis(focus),
              .y = {"Reuse (calls on the same data)", Notation::count}};
  page.x.margin = 0;
  const std::vector<std::int64_t> reuses = focus.run->reuses(focus.problemIndex);
  if (!reuses.empty()) page.caption = std::format("Rows are at reuse {}.", join(reuses, ", "));
  std::map<std::string, std::vector<DisplaySeries>, std::greater<>> rowsByKey;
  for (const std::int64_t reuse : reuses) {
    for (const DisplaySeries& row : listDisplaySeries({focus.run, focus.problemIndex, reuse})) {
      if (row.series->reuse && row.series->mode != TransferMode::resident)
        rowsByKey[row.key].push_back(row);
    }
  }
  for (const auto& entry : rowsByKey) {
    const std::vector<DisplaySeries>& rows = entry.second;
    Subplot panel{.title = entry.first};
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const Range height = cellAround(at, rows.size(), std::numbers::sqrt2, [&](std::size_t index) {
        return *rows[index].series->reuse;
      });
      page.y.data.include(height);
      addRow(panel, rows[at], height);
      extendFrontier(panel, rows[at], height);
    }
    page.panels.push_back(std::move(panel));
  }
  for (const SpeedupClass& speedupClass : speedupClasses) {
    page.legend.push_back(
        {"", speedupClass.name, {speedupClass.color}, Form::shade, false, speedupClass.strength});
  }
  page.legend.push_back({"", "Break-even frontier", {ColorRole::text}});
  return page;
}

}  // namespace breakeven::gui
