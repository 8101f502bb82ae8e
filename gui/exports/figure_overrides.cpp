#include "gui/exports/figure_overrides.hpp"

#include "core/model/error.hpp"
#include "core/report/format.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/views/comparison_view.hpp"

namespace breakeven::gui {
namespace {

void relabel(ViewInput& viewInput, QStringList labels) {
  const auto runs = std::ssize(viewInput.baselines) + 1;
  if (labels.size() != runs) {
    throw InputError("give a label for each run: there are " +
                     format_count(labels.size(), "label") + " for " + format_count(runs, "run"));
  }
  // `labels` is oldest first, but `viewInput` lists the newest run first.
  viewInput.name = labels.takeLast().toStdString();
  for (NamedSnapshot& baseline : viewInput.baselines)
    baseline.name = labels.takeLast().toStdString();
  if (!viewInput.runComparison) return;
  RunComparison runComparison = *viewInput.runComparison;
  runComparison.after.name = viewInput.name;
  for (const NamedSnapshot& baseline : viewInput.baselines) {
    if (baseline.run == runComparison.before.run) runComparison.before = baseline;
  }
  viewInput.runComparison = std::make_shared<const RunComparison>(std::move(runComparison));
}

Figure chartOf(const ViewState& viewState) {
  if (viewState.view->chart == nullptr)
    throw InputError("a table has no series to hide and no axes to limit");
  return buildFigure(*viewState.view, viewState.viewInput);
}

std::set<std::string> keysNamed(const QStringList& texts, const Figure& page) {
  std::set<std::string> keys;
  for (const QString& text : texts) {
    QStringList names;
    bool found = false;
    for (const LegendEntry& entry : page.legend) {
      if (entry.key.empty()) continue;
      names.append(qt(entry.name));
      if (!names.back().contains(text, Qt::CaseInsensitive)) continue;
      keys.insert(entry.key);
      found = true;
    }
    if (!found) {
      throw InputError(("no series is called '" + text + "'; the chart has " +
                        (names.isEmpty() ? "none to hide" : names.join("; ")))
                           .toStdString());
    }
  }
  return keys;
}

/// The y axis fitted to the line and dot vertices within `x`; unchanged if there are none.
Axis axisOver(const Figure& page, const Range& x) {
  Range seen;
  for (const Subplot& panel : page.panels) {
    for (const Curve& curve : panel.curves) {
      if (curve.form != Form::line && curve.form != Form::dots) continue;
      for (const Vertex& vertex : curve.vertices) {
        if (x.contains(vertex.x)) seen.include(vertex.y);
      }
    }
  }
  Axis axis = page.y;
  if (!seen.empty()) axis.data = seen;
  return axis;
}

}  // namespace

ViewState applyOverrides(ViewState viewState, const FigureOverrides& overrides) {
  viewState.titled = overrides.titled;
  if (!overrides.labels.isEmpty()) relabel(viewState.viewInput, overrides.labels);
  if (!overrides.hidden.isEmpty())
    viewState.viewInput.hidden.merge(keysNamed(overrides.hidden, chartOf(viewState)));
  if (overrides.x || overrides.y) {
    const Figure page = chartOf(viewState);
    Viewport& viewport = viewState.viewport;
    const Range x = overrides.x.value_or(viewport.xScale(page.x).range);
    viewport.zoomTo({x, overrides.y.value_or(viewport.yScale(axisOver(page, x)).range)});
    if (!viewport.zoomed()) throw InputError("the range is too narrow or too large to label");
  }
  return viewState;
}

}  // namespace breakeven::gui
