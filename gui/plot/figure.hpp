#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gui/plot/scale.hpp"
#include "gui/plot/theme.hpp"
#include "gui/plot/vertices.hpp"

/// Describes a chart in data units, independent of size, theme and toolkit. All text is plain text.
/// Elements with the same `key` are shown and hidden together.
namespace breakeven::gui {

struct Point2d {
  double x = 0;
  double y = 0;
};
using Polyline = std::vector<Point2d>;

/// The crosshair's readout for one vertex.
struct Tooltip {
  std::string location;
  std::string value;
  std::string detail;
  std::vector<double> samples;  ///< In y-axis units.
};

enum class Form {
  line,   ///< Line with a band. Ascending in x, as are `guide` and `area`.
  guide,  ///< Thin reference line; does not extend the axis ranges.
  area,   ///< Filled band without a line.
  dots,   ///< Scatter points, in any order.
  probe,  ///< Not drawn; only provides tooltips.
  shade,  ///< This and the following forms appear in legends only.
  noisy,
  failed,
};

struct Curve {
  std::string key;
  std::string name;
  LineStyle pen;
  Form form = Form::line;
  Vertices vertices;
  std::function<Tooltip(std::size_t vertex)> read;  ///< Builds a tooltip; may be empty.
  std::string remark;                               ///< Appended to `name` in the legend.
};

/// A threshold at `x` and its confidence interval.
struct ThresholdMarker {
  std::string key;
  LineStyle pen;
  double x = 0;
  Range interval;
  std::string label;
};

/// A tinted rectangle behind the curves.
struct ShadedRegion {
  ColorRole color = ColorRole::text;
  double strength = 0;
  Range x;
  std::optional<Range> y;  ///< Unset for the full height.
};

/// A solid rectangle that represents data, unlike a ShadedRegion.
struct Bar {
  ColorRole color = ColorRole::text;
  Range x;
  Range y;
  std::string label;  ///< Drawn after the bar's end; may be empty.
  double strength = 0.85;
};

struct Subplot {
  std::string title;
  std::string note;
  std::vector<ShadedRegion> patches;
  std::vector<Curve> curves;
  std::vector<ThresholdMarker> markers;
  std::vector<Polyline> frontier;
  std::optional<std::size_t> opens;  ///< Index of the problem that a click opens.
  std::vector<Bar> bars;
};

struct LegendEntry {
  std::string key;  ///< Empty if the entry cannot be toggled.
  std::string name;
  LineStyle pen;
  Form form = Form::line;
  bool hidden = false;
  double strength = 1;      ///< Opacity of a `Form::shade`.
  bool switchOnly = false;  ///< If true, it is only a toggle, and exports omit it.
  bool startsRow = false;
};

struct Axis {
  std::string title;
  Notation notation = Notation::number;
  Range data;
  double margin = 0;
  bool linearOnly = false;
  std::vector<std::string> rows;  ///< Category labels that replace the ticks, top first.
  int linesPerRow = 1;            ///< Minimum row height, in lines of text.

  double middleOf(std::size_t row) const { return static_cast<double>(rows.size() - row) - 0.5; }
};

/// A categorical y axis on which each row has height 1.
inline Axis rowAxis(std::vector<std::string> rows) {
  const auto height = static_cast<double>(rows.size());
  return {.data = {0, height}, .linearOnly = true, .rows = std::move(rows)};
}

/// Subplots that share their axes.
struct Figure {
  std::string title;
  std::string subtitle;
  std::string caption;
  std::string placeholder;  ///< Shown if `panels` is empty.
  Axis x;
  Axis y;
  bool xIsSize = true;
  bool markersBelow = false;       ///< If true, marker labels go at the bottom.
  bool stacked = false;            ///< If true, `panels` form one column.
  bool hasSeveralOrigins = false;  ///< The caption names several machines or dates.
  std::vector<LegendEntry> legend;
  std::vector<Subplot> panels;
};

}  // namespace breakeven::gui
