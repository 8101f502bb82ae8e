#include "gui/charts/figure_painter.hpp"

#include <QPainter>
#include <array>
#include <cmath>

#include "gui/plot/clipping.hpp"

namespace breakeven::gui {
namespace {

constexpr double columnWidth = 5;  // bin width for decimating dense curves
constexpr double areaOpacity = 0.78;

double lineWidthOf(Form form, const LineStyle& pen, bool roomy = true) {
  if (form == Form::guide || pen.weight == Emphasis::baseline) return 1.2;
  return pen.weight == Emphasis::full && roomy ? 2 : 1.4;
}

bool isDense(const Polyline& line, const Frame& frame) {
  return static_cast<double>(line.size()) * 3 * columnWidth > frame.area.width();
}

/// The pixel rectangle of the data ranges `x` and `y`, clipped to `frame`.
QRectF rectOf(const Frame& frame, const Range& x, const std::optional<Range>& y = {}) {
  const auto corner = [&](double Range::* end, double whole) {
    return frame.mapToPixel({std::clamp(frame.x.toUnit(x.*end), 0.0, 1.0),
                             y ? std::clamp(frame.y.toUnit((*y).*end), 0.0, 1.0) : whole});
  };
  return QRectF(corner(&Range::low, 0), corner(&Range::high, 1)).normalized();
}

void paintBackdrop(QPainter& painter, const Figure& page, const Subplot& panel, const Frame& frame,
                   const FigureLayout& layout, const Theme& theme) {
  painter.setRenderHint(QPainter::Antialiasing, false);
  for (const ShadedRegion& patch : panel.patches) {
    const QRectF rect = rectOf(frame, patch.x, patch.y);
    const Rgb tint = mix(theme.of(patch.color), theme.paper, patch.strength);
    if (!rect.isEmpty()) painter.fillRect(rect, getColor(tint));
  }
  painter.setRenderHint(QPainter::Antialiasing);
  const auto rule = [&](Point2d from, Point2d to, const QColor& colour) {
    const QRectF line(frame.mapToPixel(from).toPoint(), frame.mapToPixel(to).toPoint());
    painter.fillRect(line.normalized().adjusted(0, 0, 1, 1), colour);
  };
  const QColor grid = getColor(theme.text, 0.075);
  for (const Tick& tick : layout.xTicks) {
    rule({frame.x.toUnit(tick.value), 0}, {frame.x.toUnit(tick.value), 1}, grid);
  }
  for (const Tick& tick : layout.yTicks) {
    if (page.y.rows.empty())
      rule({0, frame.y.toUnit(tick.value)}, {1, frame.y.toUnit(tick.value)}, grid);
  }
  rule({0, 0}, {1, 0}, getColor(theme.text, 0.35));
  rule({0, 0}, {0, 1}, getColor(theme.text, 0.35));
}

void paintBars(QPainter& painter, const Subplot& panel, const Frame& frame, const Theme& theme) {
  painter.setPen(Qt::NoPen);
  for (const Bar& bar : panel.bars) {
    QRectF rect = rectOf(frame, bar.x, bar.y);
    if (rect.isEmpty()) continue;
    // Leave a 1-pixel gap after bars wider than 6 pixels, and draw every bar at least 1 pixel wide.
    rect.setSize({rect.width() > 6 ? rect.width() - 1 : std::max(rect.width(), 1.0),
                  std::max(rect.height() - 1, 1.0)});
    painter.setBrush(getColor(mix(theme.of(bar.color), theme.paper, bar.strength)));
    const double radius = std::min(2.0, rect.width() / 6);
    painter.drawRoundedRect(rect.translated(1, 0), radius, radius);
  }
}

void paintMarkers(QPainter& painter, const Figure& page, const Subplot& panel, const Frame& frame,
                  const Theme& theme) {
  // More than two full-height intervals are illegible, so draw thin bars opposite the labels.
  const bool many = panel.markers.size() > 2;
  double inset = 2;
  for (const ThresholdMarker& marker : panel.markers) {
    QRectF interval = rectOf(frame, marker.interval);
    if (many) {
      interval.setTop(page.markersBelow ? interval.top() + inset : interval.bottom() - inset - 4);
      interval.setHeight(4);
      inset = std::min(inset + 6, frame.area.height() / 2);
    }
    if (!interval.isEmpty())
      painter.fillRect(interval, getColor(theme.of(marker.pen), many ? 0.65 : 0.16));
    if (!frame.x.range.contains(marker.x)) continue;
    const QPointF top = frame.mapToPixel({frame.x.toUnit(marker.x), 1}).toPoint();
    painter.fillRect(QRectF(top, QSizeF(1, frame.area.height())), getColor(theme.of(marker.pen)));
  }
}

/// `shape` 0 is a disc. Even values are rotated triangles, and odd values rotated squares.
void paintShape(QPainter& painter, QPointF at, std::size_t shape, Rgb colour, double radius) {
  painter.setPen(Qt::NoPen);
  painter.setBrush(getColor(colour));
  if (shape == 0) return painter.drawEllipse(at, radius, radius);
  const std::size_t slice_offsets = 3 + shape % 2;
  QPolygonF outline;
  for (std::size_t corner = 0; corner < slice_offsets; ++corner) {
    const std::size_t eighths = shape / 2 % 4 * (slice_offsets == 3 ? 2 : 1);
    const double turn = static_cast<double>(corner) / static_cast<double>(slice_offsets) +
                        static_cast<double>(eighths) / 8 - 0.25;
    outline << at + 1.35 * radius * QPointF(std::sin(2 * M_PI * turn), -std::cos(2 * M_PI * turn));
  }
  painter.drawPolygon(outline);
}

/// `pen.dash` selects the dot's shape.
void paintDot(QPainter& painter, QPointF at, const LineStyle& pen, const Theme& theme,
              double radius) {
  paintShape(painter, at, pen.dash, theme.of(pen), radius);
}

void paintRunMark(QPainter& painter, QPointF at, const LineStyle& pen, const Theme& theme) {
  constexpr std::array<std::size_t, 5> shapes{3, 2, 1, 6, 0};
  if (pen.mark > 0)
    paintShape(painter, at, shapes[(pen.mark - 1) % shapes.size()], theme.of(pen.color), 2.9);
}

/// Draws markers on vertices of `line`, in unit coordinates. Each series starts at its own offset.
void paintRunMarks(QPainter& painter, const Polyline& line, const LineStyle& pen,
                   const Frame& frame, const Theme& theme) {
  constexpr double spacing = 44;
  double next = frame.area.left() + spacing / hues * static_cast<double>(pen.dash * 3 % hues);
  for (const Point2d& point2d : line) {
    const QPointF at = frame.mapToPixel(point2d);
    if (!inSquare(point2d) || at.x() < next) continue;
    paintRunMark(painter, at, pen, theme);
    next = at.x() + spacing;
  }
}

void paintLineSample(QPainter& painter, QPointF left, const LineStyle& pen, double width,
                     const Theme& theme) {
  painter.setPen(strokeOf(pen, theme, width));
  painter.drawLine(left + QPointF(1, 0), left + QPointF(lineSampleWidth - 1, 0));
  paintRunMark(painter, left + QPointF(lineSampleWidth / 2, 0), pen, theme);
}

void paintFlag(QPainter& painter, QPointF at, PointFlag flag, const LineStyle& pen,
               const Theme& theme) {
  if (flag == PointFlag::noisy) {
    painter.setPen(QPen(getColor(theme.of(pen)), 1.2));
    painter.setBrush(getColor(theme.paper));
    painter.drawEllipse(at, 3, 3);
  } else {
    painter.setPen(QPen(getColor(theme.danger), 2));
    painter.drawLine(at + QPointF(-4, -4), at + QPointF(4, 4));
    painter.drawLine(at + QPointF(-4, 4), at + QPointF(4, -4));
  }
}

void paintMarks(QPainter& painter, const Curve& curve, const Frame& frame, const Theme& theme) {
  if (curve.form != Form::dots && curve.form != Form::line) return;
  const bool dotted = curve.form == Form::dots || curve.vertices.size() == 1;
  const QSize cells = (frame.area.size() / (dotted ? 5 : 16)).toSize();
  for (const Vertex& mark :
       decimateMarkers(curve.vertices, frame.x, frame.y, cells.width(), cells.height(), !dotted)) {
    const QPointF at = frame.mapToPixel({mark.x, mark.y});
    if (mark.flag == PointFlag::failed ||
        (mark.flag == PointFlag::noisy && curve.pen.weight == Emphasis::full)) {
      paintFlag(painter, at, mark.flag, curve.pen, theme);
    } else if (dotted) {
      paintDot(painter, at, curve.pen, theme, 3);
    }
  }
}

void paintLegendSample(QPainter& painter, const LegendEntry& entry, const QRectF& box,
                       const Theme& theme) {
  LineStyle pen = entry.pen;
  if (entry.hidden) pen = {ColorRole::faint, pen.dash, Emphasis::previousRun};
  const QPointF middle(box.left() + 6.5, box.center().y());
  if (entry.form == Form::line || entry.form == Form::guide) {
    paintLineSample(painter, {box.left(), middle.y()}, pen, lineWidthOf(entry.form, entry.pen),
                    theme);
  } else if (entry.form == Form::dots) {
    paintDot(painter, middle, pen, theme, 4);
  } else if (entry.form == Form::noisy || entry.form == Form::failed) {
    paintFlag(painter, middle, entry.form == Form::noisy ? PointFlag::noisy : PointFlag::failed,
              pen, theme);
  } else {
    painter.setPen(Qt::NoPen);
    painter.setBrush(
        getColor(theme.of(pen), entry.form == Form::area ? areaOpacity : entry.strength));
    painter.drawRoundedRect(QRectF(middle - QPointF(6.5, 6.5), QSizeF(13, 13)), 3, 3);
  }
}

Polyline edgeOf(const std::vector<Vertex>& vertices, double Vertex::* y) {
  Polyline line;
  line.reserve(vertices.size());
  for (const Vertex& vertex : vertices) line.push_back({vertex.x, vertex.*y});
  return line;
}

void paintPlainly(QPainter& painter, const Frame& frame, const std::vector<Band>& bands,
                  const std::vector<Stroke>& strokes) {
  const auto placed = [&](auto from, const auto& to) {
    QPolygonF points;
    for (; from != to; ++from) points << frame.mapToPixel(*from);
    return points;
  };
  painter.setPen(Qt::NoPen);
  for (const Band& band : bands) {
    painter.setBrush(band.fill);
    painter.drawPolygon(placed(band.upper.begin(), band.upper.end()) +
                        placed(band.lower.rbegin(), band.lower.rend()));
  }
  painter.setBrush(Qt::NoBrush);
  for (const Stroke& stroke : strokes) {
    painter.setPen(stroke.pen);
    painter.drawPolyline(placed(stroke.line.begin(), stroke.line.end()));
  }
}

void paintCurves(QPainter& painter, const Subplot& panel, const Frame& frame, const Theme& theme,
                 QtChartsRenderer* layer) {
  std::vector<std::pair<Polyline, LineStyle>> marked;
  std::vector<Band> bands;
  std::vector<Stroke> strokes;
  const auto addLine = [&](const Polyline& line, QPen pen) {
    // Round caps are several times slower, and invisible on screen for such short segments.
    if (layer != nullptr && isDense(line, frame)) {
      pen.setCapStyle(Qt::SquareCap);
      pen.setJoinStyle(Qt::BevelJoin);
    }
    for (Polyline& subproblem : clipPolyline(line)) strokes.push_back({std::move(subproblem), pen});
  };
  const int columns = static_cast<int>(frame.area.width() / columnWidth);
  for (const Curve& curve : panel.curves) {
    if (curve.form == Form::dots || curve.form == Form::probe) continue;
    const bool isArea = curve.form == Form::area;
    const std::vector<Vertex> seen =
        decimateLine(curve.vertices, frame.x, frame.y, columns, isArea);
    if (isArea ||
        (curve.form == Form::line && curve.pen.weight == Emphasis::full && !panel.opens)) {
      Band band{clamped(edgeOf(seen, &Vertex::high)), clamped(edgeOf(seen, &Vertex::low)),
                getColor(theme.of(curve.pen), isArea ? areaOpacity : 0.2)};
      band.smooth = isArea || !isDense(band.upper, frame);
      if (!band.upper.empty()) bands.push_back(std::move(band));
    }
    if (isArea) continue;
    Polyline line = edgeOf(seen, &Vertex::y);
    addLine(line, strokeOf(curve.pen, theme,
                           lineWidthOf(curve.form, curve.pen, frame.area.height() > 130)));
    if (curve.pen.mark > 0) marked.emplace_back(std::move(line), curve.pen);
  }
  for (Polyline line : panel.frontier) {
    for (Point2d& point2d : line) point2d = frame.unitOf(point2d.x, point2d.y);
    addLine(line, strokeOf({}, theme, 2));
  }
  if (layer != nullptr) {
    layer->paint(painter, frame.area, bands, strokes);
  } else {
    paintPlainly(painter, frame, bands, strokes);
  }
  for (const auto& [line, pen] : marked) paintRunMarks(painter, line, pen, frame, theme);
}

void paintTag(QPainter& painter, const Tag& tag, const Theme& theme) {
  painter.setPen(QPen(getColor(theme.of(tag.pen)), 1.2));
  painter.setBrush(getColor(mix(theme.of(tag.pen.color), theme.paper, 0.1)));
  painter.drawRoundedRect(tag.labelRect, tag.labelRect.height() / 2, tag.labelRect.height() / 2);
  if (tag.hasSample) {
    paintLineSample(painter, {tag.labelRect.left() + tagPadding, tag.labelRect.center().y()},
                    tag.pen, lineWidthOf(Form::line, tag.pen), theme);
  }
}

}  // namespace

void paintPage(QPainter& painter, const Figure& page, const FigureLayout& layout,
               const Theme& theme, QtChartsRenderer* layer) {
  painter.fillRect(QRectF({}, layout.size), getColor(theme.paper));
  painter.setRenderHint(QPainter::Antialiasing);
  for (std::size_t at = 0; at < page.panels.size(); ++at) {
    const Subplot& panel = page.panels[at];
    const Frame& frame = layout.frames[at];
    paintBackdrop(painter, page, panel, frame, layout, theme);
    paintBars(painter, panel, frame, theme);
    paintMarkers(painter, page, panel, frame, theme);
    paintCurves(painter, panel, frame, theme, layer);
    for (const Curve& curve : panel.curves) paintMarks(painter, curve, frame, theme);
  }
  for (const Tag& tag : layout.tags) paintTag(painter, tag, theme);
  for (std::size_t at = 0; at < layout.legend.size(); ++at) {
    paintLegendSample(painter, page.legend[at], layout.legend[at], theme);
  }
  paintLabels(painter, layout.labels, theme);
}

}  // namespace breakeven::gui
