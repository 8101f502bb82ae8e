#include "gui/views/comparison_view.hpp"

#include <format>

#include "core/report/format.hpp"

namespace breakeven::gui {

std::vector<ComparisonRow> rowsOf(const RunComparison& runComparison) {
  const RunSnapshot& before = *runComparison.before.run;
  const RunSnapshot& after = *runComparison.after.run;
  std::vector<ComparisonRow> rows;
  for (const SeriesChange& change : runComparison.comparison.changes) {
    const Series& series = after.series(change.after);
    rows.push_back({format_problem(series.problem),
                    format_series_pair(before.series(change.before), series), format_change(change),
                    format_threshold_change(change)});
  }
  const auto known = [](const std::string& value) { return value.empty() ? "not known" : value; };
  for (const auto& [label, old, now] : list_differences(before.header->taken, after.header->taken))
    rows.push_back(
        {"Machine", std::format("{}: {}, then {}", label, known(old), known(now)), "differs"});
  const auto addAlone = [&](const RunSnapshot& run, const std::vector<SeriesId>& ids,
                            const char* side) {
    // One row per problem, since a large run may have hundreds of series that the other lacks.
    std::map<std::string, std::vector<SeriesId>> problems;
    for (const SeriesId id : ids) problems[format_problem(run.series(id).problem)].push_back(id);
    for (const auto& [problem, alone] : problems) {
      std::string name = format_series(run.series(alone.front()));
      if (alone.size() > 1) name += std::format(" and {} more", alone.size() - 1);
      rows.push_back({problem, name, side});
    }
  };
  addAlone(before, runComparison.comparison.only_before, "only before");
  addAlone(after, runComparison.comparison.only_after, "only after");
  return rows;
}

ResultSummary summarizeComparison(const ViewInput& viewInput) {
  if (!viewInput.runComparison) {
    return {"Compare two runs",
            "Open or measure a second run. Once nothing is being measured, the run on show is set "
            "against the pinned one, or else the one before it."};
  }
  const auto& [before, after, comparison] = *viewInput.runComparison;
  return {
      std::format("{} against {}: {}", after.name, before.name, format_change_counts(comparison)),
      std::format("Before, {}: {}\nAfter, {}: {}", before.name, formatCaption(*before.run),
                  after.name, formatCaption(*after.run)),
      before.run->complete() && after.run->complete() ? "" : "A run is not complete"};
}

}  // namespace breakeven::gui
