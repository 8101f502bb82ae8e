// The timeline chart of one call in GPU time: the overlapping streams above the serial schedule.

#include <algorithm>
#include <format>

#include "core/util/units.hpp"
#include "gui/views/chart_builders.hpp"
#include "gui/views/result_summary.hpp"

namespace breakeven::gui {
namespace {

constexpr std::size_t streams = 3;
constexpr double streamHeight = 0.74;

Timeline inTurn(const TimeBreakdown& split) {
  const double computed = split.upload + split.compute;
  return {{Phase::upload, 0, split.upload},
          {Phase::compute, split.upload, computed},
          {Phase::download, computed, computed + split.download}};
}

/// The spans of `phase`, split into the fewest tracks in which none overlap.
std::vector<Timeline> tracksOf(const Timeline& timeline, Phase phase) {
  std::vector<Timeline> tracks;
  for (const PhaseSpan& span : timeline) {
    if (span.phase != phase || span.end <= span.start) continue;
    // Run files store five significant digits, so adjacent spans may overlap by a rounding error.
    const auto free = std::ranges::find_if(
        tracks, [&](const Timeline& track) { return track.back().end <= span.start * 1.0002; });
    (free == tracks.end() ? tracks.emplace_back() : *free).push_back(span);
  }
  return tracks;
}

void addTrack(Subplot& panel, const Timeline& track, Range height, const std::string& series) {
  const Phase phase = track.front().phase;
  Curve probe{.name = labelOf(phase), .pen = {getColorRole(phase)}, .form = Form::probe};
  probe.vertices = makeVertices(track, [&](const PhaseSpan& span) {
    return Vertex{(span.start + span.end) / 2, (height.low + height.high) / 2};
  });
  probe.read = [track, series](std::size_t at) {
    return Tooltip{series, format_seconds(track[at].end - track[at].start),
                   std::format("From {} to {}", format_seconds(track[at].start),
                               format_seconds(track[at].end))};
  };
  panel.curves.push_back(std::move(probe));
  for (const PhaseSpan& span : track)
    panel.bars.push_back({getColorRole(phase), {span.start, span.end}, height});
}

/// Draws each phase in row `rowOf(phase)`, and labels the last bar with the end time.
template <class RowOf>
void addSchedule(Figure& page, const Timeline& timeline, const std::string& series, RowOf rowOf) {
  Subplot& panel = page.panels.back();
  const auto first = std::ssize(panel.bars);
  for (const Term<Phase>& phase : terms<Phase>()) {
    const std::vector<Timeline> tracks = tracksOf(timeline, phase.value);
    double top = page.y.middleOf(rowOf(phase.value)) + streamHeight / 2;
    for (const Timeline& track : tracks) {
      const double bottom = top - streamHeight / static_cast<double>(tracks.size());
      addTrack(panel, track, {bottom, std::exchange(top, bottom)}, series);
    }
  }
  const auto last =
      std::max_element(panel.bars.begin() + first, panel.bars.end(),
                       [](const Bar& a, const Bar& b) { return a.x.high < b.x.high; });
  if (last != panel.bars.end()) last->label = format_seconds(last->x.high);
}

/// A pipelined call, and the serial call with the same size, host memory and implementation.
struct Overlap {
  DisplaySeries displaySeries;
  const Point* point = nullptr;
  std::string serialName;
  const Point* serial = nullptr;  ///< Null if no serial call was measured.

  std::string gain() const {
    return std::format("{}× as fast as in turn", format_number(serial->seconds / point->seconds));
  }
};

bool showsOverlap(const Point& point) {
  return !point.timeline.empty() && point.check != VerificationStatus::failed;
}

std::vector<Overlap> overlapsOf(const ViewInput& viewInput) {
  const std::int64_t size = timelineSize(viewInput);
  const std::vector<DisplaySeries> displayedSeries = listDisplaySeries(viewInput.focus);
  std::vector<Overlap> overlaps;
  for (const DisplaySeries& displaySeries : displayedSeries) {
    const Point* point = displaySeries.trace->pointAt(size);
    if (point == nullptr || !showsOverlap(*point)) continue;
    Overlap& overlap = overlaps.emplace_back(Overlap{displaySeries, point});
    for (const DisplaySeries& matchingSeries : displayedSeries) {
      const Point* serial = matchingSeries.trace->pointAt(size);
      if (matchingSeries.series->mode == TransferMode::always &&
          matchingSeries.series->host == displaySeries.series->host &&
          matchingSeries.series->impl == displaySeries.series->impl && serial != nullptr &&
          serial->split && serial->check != VerificationStatus::failed) {
        overlap.serialName = matchingSeries.name;
        overlap.serial = serial;
      }
    }
  }
  return overlaps;
}

void addCall(Figure& page, const Overlap& overlap) {
  std::string& note = page.panels.emplace_back(Subplot{.title = overlap.displaySeries.name}).note;
  note = "Median call " + format_seconds(overlap.point->seconds);
  addSchedule(page, overlap.point->timeline, overlap.displaySeries.name,
              [](Phase phase) { return static_cast<std::size_t>(phase); });
  if (overlap.serial == nullptr) return append(note, "measure always too, to compare", "; ");
  addSchedule(page, inTurn(*overlap.serial->split), overlap.serialName,
              [](Phase) { return streams; });
  note += std::format(", {} ({})", overlap.gain(), format_seconds(overlap.serial->seconds));
}

}  // namespace

std::vector<std::int64_t> timelineSizes(const Selection& focus) {
  std::set<std::int64_t> sizes;
  for (const SeriesId id : focus.run->series_by_problem[focus.problemIndex]) {
    if (focus.run->series(id).mode != TransferMode::pipelined) continue;
    for (const Point& point : focus.run->trace(id).points) {
      if (showsOverlap(point)) sizes.insert(point.size);
    }
  }
  return {sizes.begin(), sizes.end()};
}

std::int64_t timelineSize(const ViewInput& viewInput) {
  const std::vector<std::int64_t> sizes = timelineSizes(viewInput.focus);
  if (sizes.empty()) return 0;
  return std::ranges::contains(sizes, viewInput.size) ? viewInput.size : sizes.back();
}

bool hasTimelines(const ViewInput& viewInput) { return !timelineSizes(viewInput.focus).empty(); }

Figure timelinePage(const ViewInput& viewInput) {
  const Problem& problem = viewInput.focus.problem();
  Figure page{
      .title = formatTitle(problem) + ": one call, stream by stream",
      .placeholder = "Measure the mode pipelined here to see its streams overlap.",
      .x = {"Time since the call began, on the card's clock", Notation::seconds, {}, 0.12, true},
      .y = rowAxis({"Upload stream", "Compute stream", "Download stream", "In turn (always)"}),
      .xIsSize = false,
      .stacked = true};
  const std::vector<Overlap> overlaps = overlapsOf(viewInput);
  if (overlaps.empty()) return page;
  page.subtitle = formatSizeLabel(problem, timelineSize(viewInput)) +
                  ": copies and arithmetic side by side, and in turn";
  page.caption =
      "The bars are one further call, timed on the card, and may stray from the point's time.";
  listPhases(page);
  const bool allHidden = std::ranges::all_of(overlaps, [&](const Overlap& overlap) {
    return viewInput.hidden.contains(overlap.displaySeries.key);
  });
  for (const Overlap& overlap : overlaps) {
    const DisplaySeries& displaySeries = overlap.displaySeries;
    if (allHidden || !viewInput.hidden.contains(displaySeries.key)) addCall(page, overlap);
    if (overlaps.size() > 1)
      page.legend.push_back({.key = displaySeries.key,
                             .name = displaySeries.name,
                             .pen = {ColorRole::faint},
                             .form = Form::area,
                             .switchOnly = true});
  }
  return page;
}

ResultSummary timelineAnswer(const ViewInput& viewInput) {
  if (!viewInput.focus) return summarizeResults(viewInput);
  for (const Overlap& overlap : overlapsOf(viewInput)) {
    if (overlap.serial == nullptr || viewInput.hidden.contains(overlap.displaySeries.key)) continue;
    const TimeBreakdown& split = *overlap.serial->split;
    return {
        std::format("{} at size {}, from {} memory: overlap is {}",
                    formatTitle(viewInput.focus.problem()), overlap.point->size,
                    get_name(overlap.displaySeries.series->host.value_or(HostMemoryKind::pinned)),
                    overlap.gain()),
        std::format("In turn, the upload takes {}, the arithmetic {} and the download {}. Overlap "
                    "hides the shorter phases behind the longest.",
                    format_seconds(split.upload), format_seconds(split.compute),
                    format_seconds(split.download)),
        formatDataSource(*viewInput.focus.run)};
  }
  return summarizeResults(viewInput);
}

}  // namespace breakeven::gui
