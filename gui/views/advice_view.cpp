// Bar chart of each execution path of an advice query: predicted time above measured time.

#include <format>

#include "core/report/format.hpp"
#include "core/util/units.hpp"
#include "gui/views/advice_state.hpp"
#include "gui/views/chart_builders.hpp"

namespace breakeven::gui {
namespace {

constexpr double predictedStrength = 0.34;
constexpr double measuredStrength = 0.68;

struct PathTiming {
  Series series;
  std::optional<double> predicted;
  const Point* measured = nullptr;
  bool advised = false;
  int threads = 0;  ///< Thread count of the measurement.

  ColorRole color() const {
    if (series.mode == TransferMode::resident) return ColorRole::faint;
    return advised ? ColorRole::green : ColorRole::blue;
  }
};

std::vector<PathTiming> collectPathTimings(const AdviceState& adviceState) {
  std::vector<PathTiming> timings;
  const RunSnapshotPtr& trial = adviceState.trial;
  if (const std::optional<OffloadAdvice>& advice = adviceState.advice) {
    for (const auto& [route, seconds] : advice->expectations)
      timings.push_back({route->series, seconds, nullptr,
                         advice->verdict != Verdict::undecided && route == advice->winner().route});
  } else if (trial) {
    for (const Series& series : trial->header->series) timings.push_back({series});
  }
  for (PathTiming& timing : timings) {
    if (const auto matchingSeries =
            trial ? findMatchingSeries(timing.series, *trial) : std::nullopt) {
      timing.measured = findValidPoint(trial->trace(*matchingSeries));
      timing.threads = trial->series(*matchingSeries).threads;
    }
    timing.series.reuse.reset();
  }
  std::erase_if(timings, [](const PathTiming& timing) {
    return !timing.predicted && timing.measured == nullptr;
  });
  return timings;
}

void addTime(Subplot& panel, const PathTiming& timing, const Bar& bar, std::string name,
             std::string detail) {
  panel.bars.push_back(bar);
  const std::string_view description = get_description(timing.series.mode);
  append(detail, std::string(description), "\n");
  Tooltip readout{format_series(timing.series), format_seconds(bar.x.high), std::move(detail)};
  panel.curves.push_back({.name = std::move(name),
                          .pen = {bar.color},
                          .form = Form::probe,
                          .vertices = Vertices({{bar.x.high, (bar.y.low + bar.y.high) / 2}}),
                          .read = [readout](std::size_t) { return readout; }});
}

void addPathTiming(Subplot& panel, const PathTiming& timing, double middle,
                   const AdviceState& adviceState) {
  const bool both = timing.predicted && timing.measured != nullptr;
  const Range whole{middle - 0.24, middle + 0.24};
  if (timing.predicted) {
    std::string label = format_seconds(*timing.predicted) + " predicted";
    if (timing.series.on_gpu()) {
      label += ", " + againstCpu(adviceState.advice->cpu.seconds / *timing.predicted);
    }
    addTime(panel, timing,
            {timing.color(),
             {0, *timing.predicted},
             both ? Range{middle, middle + 0.36} : whole,
             label,
             predictedStrength},
            "Predicted", {});
  }
  if (const Point* point = timing.measured) {
    std::string label = format_seconds(point->seconds) + " measured";
    if (timing.threads != timing.series.threads) {
      label +=
          std::format(", with {} in place of {} threads", timing.threads, timing.series.threads);
    } else if (both)
      label += std::format(" ({:+.0f}%)", 100 * (point->seconds / *timing.predicted - 1));
    addTime(panel, timing,
            {timing.color(),
             {0, point->seconds},
             both ? Range{middle - 0.36, middle} : whole,
             label,
             measuredStrength},
            "Measured",
            std::format("{} samples. Check: {}", point->samples, formatPointStatus(*point)));
  }
}

}  // namespace

Figure advicePage(const ViewInput& viewInput) {
  const std::vector<PathTiming> timings = viewInput.adviceState
                                              ? collectPathTimings(*viewInput.adviceState)
                                              : std::vector<PathTiming>();
  if (timings.empty()) return {.placeholder = "The expected time of each mode will appear here."};
  const AdviceState& adviceState = *viewInput.adviceState;
  std::vector<std::string> names;
  names.reserve(timings.size());
  for (const PathTiming& timing : timings) names.push_back(format_series(timing.series));
  const ResultSummary answer = adviceAnswer(viewInput);
  Figure page{.subtitle = answer.detail,
              .x = {"Time per call, transfers included: shorter is better",
                    Notation::seconds,
                    {},
                    0.45,
                    true},
              .y = rowAxis(std::move(names)),
              .xIsSize = false,
              .panels = {Subplot{}}};
  append(page.subtitle, answer.origin);
  if (adviceState.trial) {
    page.y.linesPerRow = 3;
    // A query's trial never uses a recording, so the caption omits the recorded provenance.
    page.caption = "This case: " + format_caption({.taken = adviceState.trial->header->taken});
  }
  for (std::size_t row = 0; row < timings.size(); ++row)
    addPathTiming(page.panels.front(), timings[row], page.y.middleOf(row), adviceState);
  for (const auto& [color, name] : {std::pair{ColorRole::green, "Advised"},
                                    {ColorRole::blue, "Also possible"},
                                    {ColorRole::faint, "With no copying at all, for comparison"}}) {
    if (std::ranges::count(timings, color, &PathTiming::color) > 0)
      page.legend.push_back({"", name, {color}, Form::shade, false, 0.5});
  }
  return page;
}

}  // namespace breakeven::gui
