#include "gui/views/table_views.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/report/format.hpp"
#include "core/util/units.hpp"
#include "gui/views/chart_builders.hpp"
#include "gui/views/comparison_view.hpp"
#include "gui/views/display_units.hpp"
#include "gui/views/result_summary.hpp"

namespace breakeven::gui {
namespace {

constexpr double absent = std::numeric_limits<double>::max();

/// Builds a Table from a vector of `Row`.
template <class Row>
class TableBuilder {
 public:
  TableBuilder(std::string title, const Selection& focus, std::vector<Row> rows)
      : rows_(std::make_shared<const Rows>(Rows{focus.run, std::move(rows)})),
        table_{std::move(title), formatCaption(*focus.run), rows_->all.size()} {}

  template <class Text, class Number>
  void add(const std::string& heading, const char* description, const Text& text,
           const Number& number) {
    table_.columns.push_back({heading, description, byIndex(text), byIndex(number)});
  }

  template <class Text>
  void addWords(const char* heading, const char* description, const Text& text) {
    table_.columns.push_back({heading, description, byIndex(text)});
  }

  template <class Number>
  void addNumbers(const std::string& heading, const char* description, std::string (*words)(double),
                  Number number) {
    const auto text = [=](const Row& row) {
      const double value = number(row);
      return value == absent ? std::string() : words(value);
    };
    add(heading, description, text, number);
    table_.columns.back().isQuantity = true;
  }

  template <class Function>
  auto byIndex(const Function& function) const {
    return [rows = rows_, function](std::size_t at) { return function(rows->all[at]); };
  }

  Table& table() { return table_; }

 private:
  struct Rows {
    RunSnapshotPtr owner;  // keeps the rows' pointers valid
    std::vector<Row> all;
  };
  std::shared_ptr<const Rows> rows_;
  Table table_;
};

std::string wholeNumber(double value) { return std::to_string(static_cast<std::int64_t>(value)); }

template <class Key>
void sortBy(std::vector<std::size_t>& rows, const std::function<Key(std::size_t)>& keyOf,
            bool descending) {
  std::vector<std::pair<Key, std::size_t>> keyed;
  keyed.reserve(rows.size());
  for (const std::size_t row : rows) keyed.emplace_back(keyOf(row), row);
  std::ranges::stable_sort(keyed, [&](const auto& one, const auto& other) {
    return descending ? other.first < one.first : one.first < other.first;
  });
  for (std::size_t at = 0; at < rows.size(); ++at) rows[at] = keyed[at].second;
}

}  // namespace

Table pointsTable(const ViewInput& viewInput) {
  struct Row {
    std::size_t displaySeries;
    const Point* point;
    bool sampled;  // False for a point interpolated from a recording, which has no samples.
  };
  const std::vector<DisplaySeries> displayedSeries = listDisplaySeries(viewInput.focus);
  std::vector<Row> rows;
  for (std::size_t at = 0; at < displayedSeries.size(); ++at) {
    for (const Point& point : displayedSeries[at].trace->points)
      rows.push_back({at, &point, displayedSeries[at].series->origin != DataSource::recorded});
  }
  TableBuilder<Row> maker(format_problem(viewInput.focus.problem()) + ": points", viewInput.focus,
                          std::move(rows));
  const auto size = [](const Row& row) { return static_cast<double>(row.point->size); };
  maker.add(
      "Series", "Where the work ran and how its data got there",
      [displayedSeries](const Row& row) { return displayedSeries[row.displaySeries].name; },
      [](const Row& row) { return static_cast<double>(row.displaySeries); });
  maker.addNumbers("Size", "The largest dimension that varies", wholeNumber, size);
  maker.add(
      "Dimensions", "All dimensions of the problem",
      [](const Row& row) { return format_dims(row.point->dims); }, size);
  maker.addNumbers("Time", "The time per call in the fastest passes, transfers included",
                   format_seconds, [](const Row& row) { return row.point->seconds; });
  maker.table().columns.back().unit = "s";
  maker.addNumbers("± %", "Half the width of the time's 95% confidence interval", format_number,
                   [](const Row& row) {
                     const Point& point = *row.point;
                     return row.sampled ? 50 * (point.high - point.low) / point.seconds : absent;
                   });
  if (const Unit unit = unitOf(viewInput); unit != Unit::microseconds) {
    maker.addNumbers(
        labelOf(unit, viewInput.focus.problem()), "The speed at that time", format_number,
        [unit](const Row& row) { return row.point->work.in(unit, row.point->seconds); });
  }
  if (hasErrors(viewInput)) {
    maker.addNumbers("Error", "Relative to the result's scale, as the check measured it",
                     format_relative_error,
                     [](const Row& row) { return row.point->error.value_or(absent); });
  }
  maker.addNumbers("Samples", "How many times the point was timed", wholeNumber,
                   [](const Row& row) {
                     return row.sampled ? static_cast<double>(row.point->samples) : absent;
                   });
  maker.add(
      "Check", "Whether the whole output matched an independent computation",
      [](const Row& row) { return formatPointStatus(*row.point); },
      [](const Row& row) { return 2.0 * static_cast<int>(row.point->check) + row.point->noisy(); });
  return maker.table();
}

Table thresholdsTable(const ViewInput& viewInput) {
  struct Row {
    std::size_t problemIndex;
    const Series* series;
    const SeriesAnalysis* trace;
  };
  const RunSnapshotPtr& run = viewInput.focus.run;
  std::vector<Row> rows;
  for (std::size_t problemIndex = 0; problemIndex < run->series_by_problem.size(); ++problemIndex) {
    for (const SeriesId id : run->series_by_problem[problemIndex]) {
      if (run->series(id).on_gpu())
        rows.push_back({problemIndex, &run->series(id), &run->trace(id)});
    }
  }
  TableBuilder<Row> maker("Thresholds", viewInput.focus, std::move(rows));
  maker.addWords("Problem", "The routine and its dimensions as a formula in d",
                 [](const Row& row) { return format_problem(row.series->problem); });
  maker.addWords("Series", "How the data gets to the GPU",
                 [](const Row& row) { return format_series(*row.series); });
  maker.add(
      "Offload from", "The size from which the GPU wins, and its 95% interval",
      [](const Row& row) {
        return row.trace->threshold ? format_threshold(*row.trace->threshold) : "none";
      },
      [](const Row& row) {
        const std::optional<Threshold>& found = row.trace->threshold;
        return found && found->verdict == Verdict::offload ? static_cast<double>(found->size)
                                                           : absent;
      });
  maker.addNumbers("Top speed-up", "The CPU's time over the GPU's at the largest size compared",
                   format_number, [](const Row& row) {
                     return row.trace->threshold ? row.trace->threshold->top_speedup : absent;
                   });
  if (std::ranges::any_of(run->traces,
                          [](const auto& trace) { return trace->worstError.has_value(); })) {
    maker.addNumbers("Worst error", "The largest relative error of the series' results",
                     format_relative_error,
                     [](const Row& row) { return row.trace->worstError.value_or(absent); });
  }
  maker.addWords("Remarks", "Earlier stretches of wins, and sizes left out", [](const Row& row) {
    std::string text = row.trace->threshold ? format_threshold_remarks(*row.trace->threshold) : "";
    for (const Gap& gap : row.trace->gaps) {
      append(text, "skipped from " + std::to_string(gap.sizes.from) + ": " + gap.reason, "; ");
    }
    return text;
  });
  maker.table().opens = maker.byIndex([run, reuse = viewInput.focus.reuse](const Row& row) {
    return Selection{run, row.problemIndex, row.series->reuse.value_or(reuse)};
  });
  return maker.table();
}

Table machineTable(const ViewInput& viewInput) {
  using Row = std::pair<std::string, std::string>;
  const RunSnapshot& run = *viewInput.focus.run;
  std::vector<Row> rows;
  const auto describe = [&](const Provenance& taken, const std::string& prefix) {
    if (!taken.started.empty()) rows.emplace_back(prefix + "Started", taken.started);
    if (!taken.program.empty()) rows.emplace_back(prefix + "Program", taken.program);
    for (const auto& [label, value] : list_properties(taken.machine)) {
      rows.emplace_back(prefix + label, value);
    }
  };
  describe(run.header->taken, "");
  if (run.header->recorded) describe(*run.header->recorded, "Recording: ");
  for (const std::string& note : run.notes) rows.emplace_back("Note", note);
  TableBuilder<Row> maker("Machine", viewInput.focus, std::move(rows));
  maker.addWords("Fact", "What would explain the figures",
                 [](const Row& row) { return row.first; });
  maker.addWords("Value", "As the run recorded it", [](const Row& row) { return row.second; });
  return maker.table();
}

Table buildComparisonTable(const ViewInput& viewInput) {
  using Row = ComparisonRow;
  const ResultSummary answer = summarizeComparison(viewInput);
  TableBuilder<Row> maker(
      answer.headline, viewInput.focus,
      viewInput.runComparison ? rowsOf(*viewInput.runComparison) : std::vector<Row>());
  if (viewInput.runComparison) {
    maker.table().caption = answer.detail;
    append(maker.table().caption, answer.origin, "\n");
  }
  maker.addWords("Of", "A problem, or the machine", [](const Row& row) { return row.topic; });
  maker.addWords("Series or fact", "What is compared: before, then after",
                 [](const Row& row) { return row.name; });
  maker.addWords("Change", "How the run on show fares against the other",
                 [](const Row& row) { return row.change; });
  maker.addWords("Threshold", "The size from which the GPU wins: before, then after",
                 [](const Row& row) { return row.threshold; });
  return maker.table();
}

std::vector<std::size_t> sortedRows(const Table& table, std::size_t column, bool descending) {
  std::vector<std::size_t> rows(table.rows);
  std::ranges::iota(rows, 0);
  if (column >= table.columns.size()) return rows;
  if (table.columns[column].number) {
    sortBy(rows, table.columns[column].number, descending);
  } else {
    sortBy(rows, table.columns[column].text, descending);
  }
  return rows;
}

}  // namespace breakeven::gui
