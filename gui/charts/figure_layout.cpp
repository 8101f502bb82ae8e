#include "gui/charts/figure_layout.hpp"

#include <algorithm>
#include <cmath>

#include "gui/plot/clipping.hpp"

namespace breakeven::gui {
namespace {

constexpr double narrowPage = 628;
constexpr double panelGap = 14;
constexpr QSizeF minPanel(108, 44);

double addLegend(FigureLayout& layout, const Figure& page, Type type, double top) {
  if (page.legend.empty() || page.panels.empty()) return 0;
  const double rowHeight = heightOf(type) + 4;
  const double right = layout.size.width() - layout.margin;
  QPointF corner(layout.margin, top);
  for (const LegendEntry& entry : page.legend) {
    const bool isLine = entry.form == Form::line || entry.form == Form::guide;
    const double indent = (isLine ? lineSampleWidth : 13) + 6;
    const QString name = elided(qt(entry.name), type, right - layout.margin - indent);
    const double width = indent + widthOf(name, type);
    if ((entry.startsRow || corner.x() + width > right) && corner.x() > layout.margin) {
      corner = {layout.margin, corner.y() + rowHeight};
    }
    layout.legend.emplace_back(corner, QSizeF(width, rowHeight));
    layout.labels.push_back(labelAt(name, type, entry.hidden ? ColorRole::faint : ColorRole::text,
                                    corner + QPointF(indent, rowHeight / 2), {0, 0.5}));
    corner.rx() += width + heightOf(type);
  }
  return corner.y() + rowHeight + 10 - top;
}

double widestOf(const std::vector<Tick>& ticks, Type type) {
  double widest = 0;
  for (const Tick& tick : ticks) widest = std::max(widest, widthOf(qt(tick.label), type));
  return widest;
}

/// The column count that brings subplots closest to an aspect ratio of 1.25 without eliding titles
/// narrower than `longestTitle`.
int columnsFor(const Figure& page, Type titleType, QSizeF body) {
  constexpr double longestTitle = 300;
  const int panels = static_cast<int>(page.panels.size());
  double minimum = minPanel.width();
  for (const Subplot& panel : page.panels)
    minimum = std::clamp(widthOf(qt(panel.title), titleType), minimum, longestTitle);
  const int maximum = std::clamp(static_cast<int>(body.width() / (minimum + panelGap)), 1, panels);
  const double ideal = std::sqrt(panels * body.width() / std::max(body.height(), 1.0) / 1.25);
  const int columns = std::clamp(static_cast<int>(std::lround(ideal)), 1, maximum);
  const int rows = (panels + columns - 1) / columns;
  return (panels + rows - 1) / rows;
}

/// Samples a fixed number of x positions across `box` instead of testing every vertex.
bool coversALine(const QRectF& box, const Subplot& panel, const Frame& frame) {
  constexpr int steps = 6;
  const Range height{frame.unitAt(box.bottomLeft()).y, frame.unitAt(box.topLeft()).y};
  return std::ranges::any_of(panel.curves, [&](const Curve& curve) {
    if (curve.form != Form::line || curve.pen.weight == Emphasis::previousRun) return false;
    Range spanned;
    for (int step = 0; step <= steps; ++step) {
      const double x =
          frame.x.fromUnit(frame.unitAt({box.left() + box.width() * step / steps, 0}).x);
      const auto vertex = std::ranges::lower_bound(curve.vertices, x, {}, &Vertex::x);
      if (vertex != curve.vertices.end() && vertex != curve.vertices.begin())
        spanned.include(frame.y.toUnit(vertex->y));
    }
    return spanned.low < height.high && height.low < spanned.high;
  });
}

/// Label rectangles at x = `line` that overlap no other tag, from the frame's edge inward.
std::vector<QRectF> freePositions(const FigureLayout& layout, const Frame& frame, double line,
                                  QSizeF size, bool below) {
  const QRectF availableArea = frame.area.adjusted(3, 6, -3, -6);
  std::vector<QRectF> indices;
  if (size.width() > availableArea.width()) return indices;
  // Beyond 45% of the frame's height, a label would hide the crossover that it marks.
  const int rows = static_cast<int>((0.45 * frame.area.height() + 3) / (size.height() + 3));
  for (int row = 0; row < rows; ++row) {
    const double depth = row * (size.height() + 3);
    for (const double left :
         {line - size.width() / 2, line - tagPadding, line - size.width() + tagPadding}) {
      const QRectF labelRect(
          {std::clamp(left, availableArea.left(), availableArea.right() - size.width()),
           below ? availableArea.bottom() - size.height() - depth : availableArea.top() + depth},
          size);
      const auto collides = [&](const Tag& tag) {
        return tag.labelRect.adjusted(-3, 0, 3, 0).intersects(labelRect);
      };
      if (std::ranges::none_of(layout.tags, collides)) indices.push_back(labelRect);
    }
  }
  return indices;
}

void addTags(FigureLayout& layout, const Figure& page, const Subplot& panel, const Frame& frame) {
  const bool pensDiffer = std::ranges::any_of(panel.markers, [&](const ThresholdMarker& marker) {
    return marker.pen != panel.markers[0].pen;
  });
  for (const ThresholdMarker& marker : panel.markers) {
    if (!frame.x.range.contains(marker.x)) continue;
    const bool sampled = pensDiffer && !marker.key.empty();
    const double indent = tagPadding + (sampled ? lineSampleWidth + 4 : 0);
    const QString text = qt(marker.label);
    const std::vector<QRectF> indices = freePositions(
        layout, frame, frame.mapToPixel({frame.x.toUnit(marker.x), 0}).x(),
        {indent + widthOf(text, Type::smallStrong) + tagPadding, heightOf(Type::smallStrong) + 4},
        page.markersBelow);
    if (indices.empty()) continue;
    const auto clear = std::ranges::find_if(
        indices, [&](const QRectF& rect) { return !coversALine(rect, panel, frame); });
    const QRectF labelRect = clear == indices.end() ? indices.front() : *clear;
    layout.tags.push_back({labelRect, marker.pen, sampled});
    layout.labels.push_back(labelAt(text, Type::smallStrong, ColorRole::text,
                                    {labelRect.left() + indent, labelRect.center().y()}, {0, 0.5}));
  }
}

/// Places each label after its bar, or inside the bar's end if it would overflow.
void addBarLabels(FigureLayout& layout, const Subplot& panel, const Frame& frame) {
  for (const Bar& bar : panel.bars) {
    const Point2d end = frame.unitOf(bar.x.high, (bar.y.low + bar.y.high) / 2);
    if (bar.label.empty() || !inSquare(end)) continue;
    const QPointF at = frame.mapToPixel(end);
    Label label =
        labelAt(qt(bar.label), Type::smallStrong, ColorRole::text, at + QPointF(6, 0), {0, 0.5});
    if (label.box.right() > frame.area.right() + layout.margin) label.box.moveRight(at.x() - 6);
    if (label.box.left() >= frame.area.left()) layout.labels.push_back(label);
  }
}

std::vector<Tick> rowsIn(const Axis& axis, const Scale& scale, Type type, double availableArea) {
  std::vector<Tick> ticks;
  for (std::size_t row = 0; row < axis.rows.size(); ++row) {
    if (scale.range.contains(axis.middleOf(row)))
      ticks.push_back(
          {axis.middleOf(row), elided(qt(axis.rows[row]), type, availableArea).toStdString()});
  }
  return ticks;
}

void addTickLabels(FigureLayout& layout, const Frame& frame, Type type, bool left, bool bottom) {
  for (const Tick& tick : left ? layout.yTicks : std::vector<Tick>{}) {
    const QPointF at = frame.mapToPixel({0, frame.y.toUnit(tick.value)});
    layout.labels.push_back(
        labelAt(qt(tick.label), type, ColorRole::faint, at - QPointF(7, 0), {1, 0.5}));
  }
  for (const Tick& tick : bottom ? layout.xTicks : std::vector<Tick>{}) {
    const QPointF at = frame.mapToPixel({frame.x.toUnit(tick.value), 0});
    Label label = labelAt(qt(tick.label), type, ColorRole::faint, at + QPointF(0, 5), {0.5, 0});
    label.box.moveLeft(std::max(label.box.left(), frame.area.left() - 5));
    label.box.moveRight(std::min(label.box.right(), frame.area.right() + 5));
    layout.labels.push_back(label);
  }
}

/// Fits an axis title into `length`: first with a smaller font, then by eliding.
Label axisTitle(const Axis& axis, double length) {
  const QString text = qt(axis.title);
  const Type type = widthOf(text, Type::body) <= length ? Type::body : Type::small;
  return labelAt(elided(text, type, length), type, ColorRole::text, {});
}

/// Lays out the subplots and their axes in `body`. Returns the spare height, which is negative if
/// `body` is too short.
double addPanels(FigureLayout& layout, const Figure& page, const Viewport& viewport, QRectF body) {
  const int count = static_cast<int>(page.panels.size());
  const Type tickType = count > 4 ? Type::small : Type::body;
  const Type titleType = count > 4 ? Type::smallStrong : Type::strong;
  const Subplot& first = page.panels.front();
  const double heading = (first.title.empty() ? 0 : heightOf(titleType) + 4) +
                         (first.note.empty() ? 0 : heightOf(Type::small));
  const double titleHeight = heightOf(Type::body) + 6;
  QRectF grid = body.adjusted(page.y.title.empty() ? 0 : titleHeight, 0, 0,
                              -titleHeight - heightOf(tickType) - 5);
  const int columns = page.stacked ? 1 : columnsFor(page, titleType, grid.size() - QSizeF(44, 0));
  const int rows = (count + columns - 1) / columns;
  const double minArea = std::max(
      minPanel.height() * (count == 1   ? 3.2
                           : count <= 4 ? 1.5
                                        : 1),
      static_cast<double>(page.y.rows.size()) * page.y.linesPerRow * (heightOf(tickType) + 2));
  const double slack = grid.height() + panelGap - rows * (heading + minArea + panelGap);
  grid.setHeight(grid.height() - std::min(slack, 0.0));
  const double rowStep = (grid.height() + panelGap) / rows;
  const double height = rowStep - panelGap - heading;

  const Scale x = viewport.xScale(page.x);
  const Scale y = viewport.yScale(page.y);
  layout.yTicks =
      !page.y.rows.empty()
          ? rowsIn(page.y, y, tickType, 0.55 * grid.width())
          : computeTicks(y, page.y.notation, (count > 4 ? 1.1 : 1.7) * heightOf(tickType) / height);
  // A minimum label width keeps the frame from moving as tick labels change during a run.
  grid.setLeft(grid.left() + std::max(widestOf(layout.yTicks, tickType), 34.0) + 7);
  const double columnStep = (grid.width() + panelGap) / columns;
  const double width = std::max(columnStep - panelGap, 20.0);
  const double widest = widestOf(computeTicks(x, page.x.notation, 36 / width), tickType);
  layout.xTicks = computeTicks(x, page.x.notation, std::max(1.5 * widest + 4, 36.0) / width);

  for (int at = 0; at < count; ++at) {
    const Subplot& panel = page.panels[at];
    const int row = at / columns;
    const QPointF corner = grid.topLeft() + QPointF(at % columns * columnStep, row * rowStep);
    const Frame frame{QRectF(corner + QPointF(0, heading), QSizeF(width, height)).toRect(), x, y,
                      heading};
    layout.frames.push_back(frame);
    if (!panel.title.empty()) {
      layout.labels.push_back(
          labelAt(elided(qt(panel.title), titleType, width), titleType, ColorRole::text, corner));
    }
    if (!panel.note.empty()) {
      layout.labels.push_back(labelAt(elided(qt(panel.note), Type::small, width), Type::small,
                                      ColorRole::faint,
                                      corner + QPointF(0, heightOf(titleType) + 1)));
    }
    addTickLabels(layout, frame, tickType, at % columns == 0, at + columns >= count);
    addTags(layout, page, panel, frame);
    addBarLabels(layout, panel, frame);
  }

  Label across = axisTitle(page.x, grid.width());
  across.box.moveCenter(
      {grid.center().x(), grid.bottom() + heightOf(tickType) + 8 + titleHeight / 2});
  Label up = axisTitle(page.y, grid.height() + 16);
  up.turned = true;
  up.box = up.box.transposed();
  up.box.moveCenter({body.left() + up.box.width() / 2, grid.center().y()});
  layout.labels.push_back(across);
  if (!page.y.title.empty()) layout.labels.push_back(up);
  return slack;
}

}  // namespace

QPointF Frame::mapToPixel(const Point2d& unit) const {
  return {area.left() + unit.x * area.width(), area.bottom() - unit.y * area.height()};
}

Point2d Frame::unitAt(QPointF position) const {
  return {(position.x() - area.left()) / area.width(),
          (area.bottom() - position.y()) / area.height()};
}

FigureLayout layOut(const Figure& page, const Viewport& viewport, QSizeF size, bool titled) {
  // A journal column is narrow, and the document adds its own margins.
  const bool tight = titled && size.width() < narrowPage;
  FigureLayout layout{.size = size, .margin = tight ? 6.0 : 14.0};
  const double width = size.width() - 2 * layout.margin;
  double top = titled ? layout.margin : 4;
  if (titled && !page.title.empty()) {
    top += addParagraph(layout.labels, qt(page.title), tight ? Type::strong : Type::title,
                        ColorRole::text, {layout.margin, top}, width);
    top += 8 + addParagraph(layout.labels, qt(page.subtitle), tight ? Type::small : Type::body,
                            ColorRole::faint, {layout.margin, top + 1}, width);
  }
  top += addLegend(layout, page, tight ? Type::small : Type::body, top);

  Labels caption;
  const double foot = addParagraph(caption, qt(page.caption), Type::small, ColorRole::faint,
                                   {layout.margin, 0}, width) +
                      (titled ? layout.margin : 6);
  const QRectF body(layout.margin, top, width, size.height() - top - foot - 8);
  if (page.panels.empty()) {
    layout.labels.push_back(labelAt(elided(qt(page.placeholder), Type::body, width), Type::body,
                                    ColorRole::faint, body.center(), {0.5, 0.5}));
  } else {
    layout.minHeight = std::ceil(size.height() - addPanels(layout, page, viewport, body));
    layout.size.setHeight(std::max(size.height(), layout.minHeight));
  }
  for (Label& line : caption) {
    line.box.translate(0, layout.size.height() - foot);
    layout.labels.push_back(line);
  }
  return layout;
}

}  // namespace breakeven::gui
