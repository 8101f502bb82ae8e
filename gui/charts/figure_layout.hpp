#pragma once

#include <optional>
#include <vector>

#include "gui/charts/text_rendering.hpp"
#include "gui/plot/viewport.hpp"

namespace breakeven::gui {

/// A subplot's plot area and scales.
struct Frame {
  QRectF area;
  Scale x;
  Scale y;
  double heading = 0;  ///< Height of the title and note above `area`.

  QPointF mapToPixel(const Point2d& unit) const;
  Point2d unitAt(QPointF position) const;
  Point2d unitOf(double xValue, double yValue) const {
    return {x.toUnit(xValue), y.toUnit(yValue)};
  }
};

/// The outlined box of a threshold label.
struct Tag {
  QRectF labelRect;
  LineStyle pen;
  bool hasSample = false;  ///< Shows the series' line style, to identify it without color.
};

/// The positions of all elements of a Figure.
struct FigureLayout {
  QSizeF size;           ///< Taller than requested if the subplots need it.
  double minHeight = 0;  ///< For the width of `size`.
  double margin = 0;
  Labels labels;
  std::vector<QRectF> legend;  ///< Box of each entry's sample and name.
  std::vector<Frame> frames;   ///< One for each subplot.
  std::vector<Tick> xTicks;
  std::vector<Tick> yTicks;
  std::vector<Tag> tags;
};

inline constexpr double lineSampleWidth = 26;
/// Horizontal padding inside a Tag.
inline constexpr double tagPadding = 7;

/// `titled` adds the title and subtitle, for exports; the GUI shows the result summary instead.
FigureLayout layOut(const Figure& page, const Viewport& viewport, QSizeF size, bool titled);

}  // namespace breakeven::gui
