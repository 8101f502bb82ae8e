#include "core/cli/cluster_report.hpp"

#include <algorithm>
#include <format>
#include <map>

#include "core/analysis/points.hpp"
#include "core/analysis/style_crossovers.hpp"
#include "core/cli/text_table.hpp"
#include "core/planning/comm_plan.hpp"
#include "core/report/cluster_format.hpp"
#include "core/report/format.hpp"
#include "core/util/units.hpp"

namespace breakeven::cli {
namespace {

std::string pattern_table(const Run& run, const std::vector<SeriesId>& problem_series,
                          bool with_all) {
  const SizeSpec grid = make_doubling_sizes(run.header().plan.sizes);
  const Problem& problem = run.series(problem_series.front()).problem;
  std::map<std::int64_t, TextTable::Row> rows;
  TextTable::Row heading{"Ints/thread", "Message"};
  for (const SeriesId id : problem_series) {
    if (run.measurements(id).empty()) continue;
    for (const Point& point : compute_points(run, id)) {
      const bool is_added = run.header().plan.sizes.searched() && problem.shape.varies() &&
                            !std::ranges::contains(grid.list, point.size);
      if (is_added && !with_all) continue;
      TextTable::Row& row = rows[point.size];
      row.resize(heading.size(), "-");
      if (point.work.traffic > 0) {
        row[0] = std::to_string(point.size);
        row[1] = format_message_size(problem, point.size);
      }
      if (point.check == VerificationStatus::failed) {
        row.emplace_back("FAILED");
        continue;
      }
      const double reach = std::max(point.high - point.seconds, point.seconds - point.low);
      row.push_back(format_seconds(point.seconds));
      row.push_back(std::format("{:.0f}%", std::ceil(100 * reach / point.seconds)));
      row.push_back(point.work.traffic > 0
                        ? format_number(point.work.in(Unit::gigabytes, point.seconds))
                        : "-");
    }
    heading.insert(heading.end(), {format_style(run.series(id)), "+-", "GB/s"});
  }
  if (rows.empty()) return {};
  TextTable table(std::string(heading.size(), '>'));
  table.add(heading);
  for (auto& [size, row] : rows) table.add(std::move(row));
  return std::format("\n{}\n{}", format_pattern(problem), table.text());
}

}  // namespace

std::string comm_text(const Run& run, bool with_all) {
  std::string text;
  for (const std::vector<SeriesId>& problem_series : run.series_by_problem()) {
    text += pattern_table(run, problem_series, with_all);
    for (const StyleCrossover& lead : find_style_crossovers(run, problem_series))
      text += std::format("  {}\n", format_style_crossover(run.header(), lead));
  }
  if (text.empty()) return text;
  return text +
         "\nTimes are for one repetition, and +- spans their 95% interval. Where no style "
         "is said to lead, they tie.\n";
}

std::string survey_text(const Run& run) {
  const std::vector<PeerGroup> peer_groups = group_peers(run);
  TextTable table("<>>>>>");
  table.add({"Series", "Size", "Members", "Fastest", "Median", "Slowest"});
  for (const PeerGroup& peer_group : peer_groups) {
    table.add({format_peer_group(peer_group), std::to_string(peer_group.size),
               std::to_string(peer_group.peers.size()), format_seconds(peer_group.fastest),
               format_seconds(peer_group.median), format_seconds(peer_group.slowest)});
  }
  std::string text = std::format("\n{}\n{}.\n", table.text(), format_survey_summary(peer_groups));
  for (const Outlier& outlier : list_outliers(peer_groups))
    text += std::format("  {}\n", printable(format_outlier(peer_groups, outlier)));
  return text;
}

}  // namespace breakeven::cli
