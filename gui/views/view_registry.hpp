#pragma once

#include <span>
#include <string_view>

#include "gui/plot/figure.hpp"
#include "gui/views/result_summary.hpp"
#include "gui/views/table_views.hpp"
#include "gui/views/view_input.hpp"

namespace breakeven::gui {

/// A view's additional control. `question` replaces the problem and reuse selectors; the others are
/// shown in addition to them.
enum class ViewControl { none, unit, size, question };

/// A chart or a table of a run.
struct View {
  std::string_view name;  ///< Used in CLI flags and lesson files.
  std::string_view label;
  std::string_view description;
  Figure (*chart)(const ViewInput&) = nullptr;
  Table (*table)(const ViewInput&) = nullptr;
  bool wholeRun = false;  ///< If true, independent of the selected problem.
  /// If set, the view has a tab only when this returns true, and has no numeric shortcut.
  bool (*isApplicable)(const ViewInput&) = nullptr;
  ViewControl control = ViewControl::none;
  /// Builds the summary shown above the view.
  ResultSummary (*answer)(const ViewInput&) = summarizeResults;
};

std::span<const View> views();
/// Throws an InputError that lists the valid names if `name` is unknown.
const View& findView(std::string_view name);

/// Whether `view` applies to `viewInput`, which may have no selection.
bool isOffered(const View& view, const ViewInput& viewInput);

/// The Figure of a chart `view`, with legend, axis ranges and caption. `viewInput` may have no
/// selection.
Figure buildFigure(const View& view, const ViewInput& viewInput);

}  // namespace breakeven::gui
