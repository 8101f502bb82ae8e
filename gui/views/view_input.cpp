#include "gui/views/view_input.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/report/format.hpp"
#include "core/workloads/comm/comm_benchmark.hpp"

namespace breakeven::gui {
namespace {

int likeness(const Problem& one, const Problem& other) {
  return (one.workload == other.workload ? 8 : 0) + (one.shape == other.shape ? 4 : 0) +
         (one.precision == other.precision ? 2 : 0) + (one.options == other.options ? 1 : 0);
}

/// A transfer mode has the same color and dash pattern in every chart, unless it is in `taken`.
LineStyle freePen(const Series& series, std::set<std::size_t>& taken) {
  auto slot = static_cast<std::size_t>(series.mode);
  // Sky resembles the CPU's blue, so it goes to the less common of these two modes.
  if (series.mode == TransferMode::pipelined) slot = static_cast<std::size_t>(ColorRole::yellow);
  if (series.mode == TransferMode::unified) slot = static_cast<std::size_t>(ColorRole::sky);
  if (series.host == HostMemoryKind::pageable) slot += 5;
  if (is_communication(series.problem)) {
    const CommStyle style = get_comm_benchmark(series).style;
    slot = static_cast<std::size_t>(style) + (uses_gpu(style) ? 1 : 0);
  }
  // No color repeats until all have been used.
  const std::size_t round = taken.size() / hues;
  while (!taken.insert(round * hues + slot % hues).second) slot += 5;
  return {static_cast<ColorRole>(slot % hues), slot % hues + round};
}

/// Assigns each series a distinct color. Default series (library, not pageable) are assigned first,
/// so that their colors match other charts.
void penBySeries(std::vector<DisplaySeries>& displayedSeries) {
  std::set<std::size_t> pens;
  for (const bool isDefault : {true, false}) {
    for (DisplaySeries& displaySeries : displayedSeries) {
      const Series& series = *displaySeries.series;
      if (isDefault ==
          (series.impl == Implementation::library && series.host != HostMemoryKind::pageable))
        displaySeries.pen = freePen(series, pens);
    }
  }
}

/// If several transfer modes each have several implementations, encodes the mode as color and the
/// implementation as dash pattern. Otherwise returns false and changes nothing.
bool penByModeAndCode(std::vector<DisplaySeries>& displayedSeries) {
  constexpr std::array<std::size_t, 5> dashes{2, 0, 1, 3, 4};
  const auto isMatchingSeries = [](const DisplaySeries& one, const DisplaySeries& other) {
    return differInCodeAlone(*one.series, *other.series);
  };
  std::vector<DisplaySeries> firsts;
  std::set<std::string> raced;
  for (const DisplaySeries& displaySeries : displayedSeries) {
    const auto first =
        std::ranges::find_if(firsts, std::bind_front(isMatchingSeries, displaySeries));
    if (first == firsts.end())
      firsts.push_back(displaySeries);
    else if (displaySeries.series->on_gpu())
      raced.insert(first->key);
  }
  if (raced.size() < 2 || firsts.size() > hues) return false;
  penBySeries(firsts);
  for (DisplaySeries& displaySeries : displayedSeries) {
    for (const DisplaySeries& first : firsts) {
      if (first.series == displaySeries.series || isMatchingSeries(first, displaySeries))
        displaySeries.pen = {
            first.pen.color,
            dashes[static_cast<std::size_t>(displaySeries.series->impl) % dashes.size()]};
    }
  }
  return true;
}

}  // namespace

UnitChoices inPlaceOfAll(std::optional<Unit> unit) {
  UnitChoices choices;
  for (const Term<Unit>& declared : terms<Unit>()) {
    if (unit) choices[declared.value] = *unit;
  }
  return choices;
}

bool differInCodeAlone(const Series& one, Series other) {
  return std::exchange(other.impl, one.impl) != one.impl && one == other;
}

Selection focusIn(const RunSnapshotPtr& run, const Selection& requested) {
  if (!run || run->series_by_problem.empty()) return {};
  Selection focus{run};
  for (std::size_t problemIndex = 1; requested && problemIndex < run->series_by_problem.size();
       ++problemIndex) {
    if (likeness(run->problem(problemIndex), requested.problem()) >
        likeness(focus.problem(), requested.problem())) {
      focus.problemIndex = problemIndex;
    }
  }
  const std::vector<std::int64_t> reuses = run->reuses(focus.problemIndex);
  for (const std::int64_t reuse : {requested.reuse, Plan{}.reuse.front()}) {
    if (focus.reuse == 0 && std::ranges::contains(reuses, reuse)) focus.reuse = reuse;
  }
  if (focus.reuse == 0 && !reuses.empty()) focus.reuse = reuses.front();
  return focus;
}

std::vector<DisplaySeries> listDisplaySeries(const Selection& focus) {
  std::vector<DisplaySeries> displayedSeries;
  if (!focus) return displayedSeries;

  for (const SeriesId id : focus.run->series_by_problem[focus.problemIndex]) {
    const Series& series = focus.run->series(id);
    if (series.reuse.value_or(focus.reuse) != focus.reuse) continue;
    Series anyReuse = series;
    anyReuse.reuse.reset();
    displayedSeries.push_back(
        {&series, focus.run->traces[id], format_series(anyReuse), nameOf(series)});
  }
  if (!penByModeAndCode(displayedSeries)) penBySeries(displayedSeries);
  return displayedSeries;
}

std::string nameOf(Series series) {
  if (find_workload(series.problem.workload).requires_single_call) series.reuse.reset();
  return format_series(series);
}

LineStyle penBeside(const DisplaySeries& displaySeries, const std::vector<DisplaySeries>& others) {
  std::set<std::size_t> taken;
  for (const DisplaySeries& other : others) taken.insert(static_cast<std::size_t>(other.pen.color));
  const bool isFree = !taken.contains(static_cast<std::size_t>(displaySeries.pen.color));
  return isFree ? displaySeries.pen : freePen(*displaySeries.series, taken);
}

const DisplaySeries* findPrimarySeries(const std::vector<DisplaySeries>& displayedSeries,
                                       const std::set<std::string>& hidden) {
  const DisplaySeries* lead = nullptr;
  for (const DisplaySeries& displaySeries : displayedSeries) {
    if (!displaySeries.trace->threshold || hidden.contains(displaySeries.key)) continue;
    if (lead == nullptr ||
        (lead->series->mode == TransferMode::resident &&
         displaySeries.series->mode != TransferMode::resident) ||
        (differInCodeAlone(*lead->series, *displaySeries.series) &&
         displaySeries.trace->threshold->top_speedup > lead->trace->threshold->top_speedup)) {
      lead = &displaySeries;
    }
  }
  return lead;
}

}  // namespace breakeven::gui
