#pragma once

#include "core/analysis/comparison.hpp"
#include "gui/views/result_summary.hpp"
#include "gui/views/view_input.hpp"

namespace breakeven::gui {

/// Two runs and their comparison.
struct RunComparison {
  NamedSnapshot before;
  NamedSnapshot after;
  Comparison comparison;
};

/// One row: a series, or a property in which the machines differ.
struct ComparisonRow {
  std::string topic;
  std::string name;
  std::string change;
  std::string threshold;
};

std::vector<ComparisonRow> rowsOf(const RunComparison& runComparison);
/// Summarizes `viewInput.runComparison`, or explains how to select two runs if it is null.
ResultSummary summarizeComparison(const ViewInput& viewInput);

}  // namespace breakeven::gui
