#include "gui/views/overlays.hpp"

#include <array>
#include <format>

#include "core/analysis/comparison.hpp"
#include "core/report/format.hpp"
#include "core/util/strings.hpp"
#include "gui/views/result_summary.hpp"

namespace breakeven::gui {
namespace {

/// Ignores reuse, since each run displays a reuse value that it contains.
bool standsFor(const DisplaySeries& one, const DisplaySeries& other) {
  Series series = *one.series;
  series.reuse = other.series->reuse;
  return corresponds(series, *other.series);
}

/// Gives each series the key and pen of its match in `known`, or adds it there with an unused pen.
void pairUp(std::vector<DisplaySeries>& displayedSeries, std::vector<DisplaySeries>& known) {
  for (DisplaySeries& displaySeries : displayedSeries) {
    const auto isMatching = std::bind_front(standsFor, std::cref(displaySeries));
    auto matchingSeries = std::ranges::find(known, displaySeries.key, &DisplaySeries::key);
    // Series of one run that differ only in thread count must match by key.
    if (matchingSeries == known.end() && std::ranges::count_if(displayedSeries, isMatching) == 1 &&
        std::ranges::count_if(known, isMatching) == 1)
      matchingSeries = std::ranges::find_if(known, isMatching);
    if (matchingSeries == known.end()) {
      displaySeries.pen = penBeside(displaySeries, known);
      known.push_back(displaySeries);
    } else {
      displaySeries.key = matchingSeries->key;
      displaySeries.pen = matchingSeries->pen;
    }
  }
}

/// The attributes that can distinguish two runs' curves. Inapplicable ones are empty.
std::array<std::string, 5> traitsOf(const Selection& focus) {
  std::set<int> threads;
  for (const SeriesId id : focus.run->series_by_problem[focus.problemIndex]) {
    if (const int count = focus.run->series(id).threads; count > 0) threads.insert(count);
  }
  return {getLibraryName(*focus.run),
          threads.size() == 1 ? format_count(*threads.begin(), "thread") : "",
          focus.run->header->recorded ? "GPU recorded" : "", format_problem(focus.problem()),
          focus.reuse > 0 ? std::format("reuse {}", focus.reuse) : ""};
}

std::string withTraits(std::string name, const Selection& focus,
                       const std::vector<Selection>& others) {
  const auto traits = traitsOf(focus);
  for (std::size_t at = 0; at < traits.size(); ++at) {
    const auto differs = [&](const Selection& other) { return traitsOf(other)[at] != traits[at]; };
    if (std::ranges::any_of(others, differs)) append(name, traits[at], ", ");
  }
  return name;
}

}  // namespace

std::vector<Overlay> listOverlays(const ViewInput& viewInput,
                                  const std::vector<DisplaySeries>& own) {
  std::vector<Overlay> overlays;
  for (const NamedSnapshot& baseline : viewInput.baselines) {
    if (const Selection focus = focusIn(baseline.run, viewInput.focus)) {
      overlays.push_back({"Baseline " + baseline.name,
                          baseline.name,
                          focus,
                          {.weight = Emphasis::baseline, .mark = overlays.size() + 1}});
    }
  }
  if (viewInput.previousRun)
    overlays.push_back(
        {"Previous", "Previous", viewInput.previousRun, {.weight = Emphasis::previousRun}});
  std::vector<DisplaySeries> known = own;
  for (Overlay& overlay : overlays) {
    overlay.displayedSeries = listDisplaySeries(overlay.focus);
    pairUp(overlay.displayedSeries, known);
    for (DisplaySeries& displaySeries : overlay.displayedSeries) {
      displaySeries.pen.weight = overlay.pen.weight;
      displaySeries.pen.mark = overlay.pen.mark;
    }
  }
  return overlays;
}

void nameInCommon(std::vector<DisplaySeries>& own, const std::vector<Overlay>& overlays,
                  const std::set<std::string>& hidden) {
  for (DisplaySeries& displaySeries : own) {
    Series common = *displaySeries.series;
    for (const Overlay& overlay : overlays) {
      const auto matchingSeries =
          std::ranges::find(overlay.displayedSeries, displaySeries.key, &DisplaySeries::key);
      if (!overlay.isPinned() || hidden.contains(overlay.key) ||
          matchingSeries == overlay.displayedSeries.end())
        continue;
      if (matchingSeries->series->threads != common.threads) common.threads = 0;
      if (matchingSeries->series->origin != common.origin) common.origin = DataSource::measured;
      if (matchingSeries->series->reuse != common.reuse) common.reuse.reset();
    }
    displaySeries.name = nameOf(common);
  }
}

void nameRuns(Figure& page, const ViewInput& viewInput, const std::vector<Overlay>& overlays) {
  std::vector<Selection> pinned;
  std::vector<std::string> names;
  for (const Overlay& overlay : overlays) {
    if (viewInput.hidden.contains(overlay.key)) continue;
    if (const std::string caption = formatCaption(*overlay.focus.run);
        caption != formatCaption(*viewInput.focus.run)) {
      append(page.caption, overlay.name + ": " + caption, "\n");
      page.hasSeveralOrigins = true;
    }
    if (!overlay.isPinned()) continue;
    pinned.push_back(overlay.focus);
    names.push_back(overlay.name);
  }
  if (!pinned.empty()) {
    page.title = std::format("{}: {} against {}", formatTitle(viewInput.focus.problem()),
                             viewInput.name, join(names, " and "));
    page.legend.push_back(
        {.name = withTraits(viewInput.name, viewInput.focus, pinned), .startsRow = true});
  }
  for (const Overlay& overlay : overlays) {
    page.legend.push_back(
        {overlay.key, withTraits(overlay.name, overlay.focus, {viewInput.focus}), overlay.pen});
  }
}

}  // namespace breakeven::gui
