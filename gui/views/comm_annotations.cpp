#include "gui/views/comm_annotations.hpp"

#include <format>

#include "core/report/cluster_format.hpp"
#include "core/report/format.hpp"
#include "core/util/units.hpp"
#include "core/workloads/comm/comm_benchmark.hpp"

namespace breakeven::gui {
namespace {

/// The crossovers of `displaySeries` for which neither style is hidden.
std::vector<StyleCrossover> shownLeads(const DisplaySeries& displaySeries,
                                       const ViewInput& viewInput) {
  std::vector<StyleCrossover> shown = displaySeries.trace->leads;
  std::erase_if(shown, [&](const StyleCrossover& lead) {
    return viewInput.hidden.contains(displaySeries.key) ||
           viewInput.hidden.contains(
               format_series(viewInput.focus.run->series(lead.threshold.baseline)));
  });
  return shown;
}

/// `words` must start with a lowercase ASCII letter.
std::string sentenceOf(std::string words) {
  words[0] = static_cast<char>(words[0] - 'a' + 'A');
  return words + '.';
}

/// "3.84 µs at best (funnelled), and up to 6.46 GB/s (multiple)"; empty without points.
std::string bestOfStyles(const ViewInput& viewInput,
                         const std::vector<DisplaySeries>& displayedSeries) {
  std::pair<double, std::string> latency{HUGE_VAL, ""};
  std::pair<double, std::string> bandwidth{0, ""};
  for (const DisplaySeries& displaySeries : displayedSeries) {
    const std::string which =
        displayedSeries.size() == 1 ? "" : std::format(" ({})", displaySeries.name);
    for (const Point& point : displaySeries.trace->points) {
      if (point.check == VerificationStatus::failed || viewInput.hidden.contains(displaySeries.key))
        continue;
      latency = std::min(latency, {point.seconds, which});
      bandwidth = std::max(bandwidth, {point.work.in(Unit::gigabytes, point.seconds), which});
    }
  }
  if (std::isinf(latency.first)) return {};
  std::string text = format_seconds(latency.first) + " at best" + latency.second;
  if (bandwidth.first == 0) return text;
  return std::format("{}, and up to {} GB/s{}", text, format_number(bandwidth.first),
                     bandwidth.second);
}

}  // namespace

void markCrossovers(Figure& page, const ViewInput& viewInput,
                    const std::vector<DisplaySeries>& displayedSeries) {
  constexpr double tint = 0.05;
  const RunSnapshot& run = *viewInput.focus.run;
  const Problem& problem = viewInput.focus.problem();
  const auto at = [](std::int64_t size) { return static_cast<double>(size); };
  if (problem.shape.varies())
    page.x.title += std::format("; each adds {} to a message", format_message_size(problem, 1));
  append(page.subtitle, format_problem(problem), ", for ");
  for (const std::string& note : run.notes) append(page.caption, note, "\n");
  Subplot& panel = page.panels.front();
  for (const DisplaySeries& displaySeries : displayedSeries) {
    for (const auto& [lead, overtakes] : shownLeads(displaySeries, viewInput)) {
      if (!overtakes) continue;
      panel.patches.push_back({displaySeries.pen.color, tint, {at(lead.size), at(lead.top)}});
      panel.markers.push_back(
          {displaySeries.key,
           displaySeries.pen,
           at(lead.size),
           {at(lead.low), at(lead.high)},
           std::format("{}: overtakes {}", format_message_size(problem, lead.size),
                       format_series(run.series(lead.baseline)))});
    }
  }
}

void describeStyles(ResultSummary& answer, const ViewInput& viewInput,
                    const std::vector<DisplaySeries>& displayedSeries) {
  const RunSnapshot& run = *viewInput.focus.run;
  const std::string best = bestOfStyles(viewInput, displayedSeries);
  const Problem& problem = viewInput.focus.problem();
  answer.headline = problem.workload + ": " +
                    (!best.empty() ? best
                     : run.end     ? "no points to show"
                                   : "waiting for the first points");
  answer.detail = sentenceOf(format_problem(problem).substr(problem.workload.size() + 1));
  if (!run.complete()) append(answer.detail, "Provisional: the run is not complete.");
  for (const bool overtakes : {true, false}) {
    for (const DisplaySeries& displaySeries : displayedSeries) {
      for (const StyleCrossover& lead : shownLeads(displaySeries, viewInput)) {
        if (lead.overtakes == overtakes)
          append(answer.detail, sentenceOf(format_style_crossover(*run.header, lead)));
      }
    }
  }
}

}  // namespace breakeven::gui
