#include "gui/charts/crosshair.hpp"

#include <QPainter>
#include <cmath>

#include "gui/plot/clipping.hpp"

namespace breakeven::gui {
namespace {

constexpr std::size_t maxReadoutRows = 12;
constexpr std::size_t maxSamplesShown = 300;

std::size_t firstVertexFrom(const Curve& curve, double x) {
  return std::ranges::partition_point(curve.vertices,
                                      [&](const Vertex& vertex) { return vertex.x < x; }) -
         curve.vertices.begin();
}

/// The vertices of all curves at the size of `hit`, including `hit`.
std::vector<Hit> peersOf(const Figure& page, const Hit& hit) {
  if (!page.xIsSize) return {hit};
  const std::vector<Curve>& curves = page.panels[hit.panel].curves;
  const double x = curves[hit.curve].vertices[hit.vertex].x;
  std::vector<Hit> peers;
  for (std::size_t at = 0; at < curves.size(); ++at) {
    const std::size_t vertex = firstVertexFrom(curves[at], x);
    if (curves[at].read && vertex < curves[at].vertices.size() &&
        curves[at].vertices[vertex].x == x && (peers.size() < maxReadoutRows || at == hit.curve)) {
      peers.push_back({hit.panel, at, vertex});
    }
  }
  return peers;
}

const Curve& curveOf(const Figure& page, const Hit& hit) {
  return page.panels[hit.panel].curves[hit.curve];
}

Point2d getPoint2d(const Figure& page, const Frame& frame, const Hit& hit) {
  const Vertex& vertex = curveOf(page, hit).vertices[hit.vertex];
  return frame.unitOf(vertex.x, vertex.y);
}

void paintReadout(QPainter& painter, const Figure& page, const FigureLayout& layout, const Hit& hit,
                  const Tooltip& readout, const Theme& theme) {
  constexpr double pad = 10;
  const std::vector<Hit> peers = peersOf(page, hit);
  Labels labels{labelAt(qt(readout.location), Type::strong, ColorRole::text, {pad, pad})};
  std::vector<Label> values;
  double width = std::max(labels.front().box.width(), 220.0);
  double top = pad + heightOf(Type::strong) + 5;
  for (const Hit& peer : peers) {
    const Curve& curve = curveOf(page, peer);
    const Type type = peer.curve == hit.curve ? Type::strong : Type::body;
    labels.push_back(
        labelAt(elided(qt(curve.name), type, 320), type, ColorRole::text, {pad + 14, top}));
    values.push_back(labelAt(qt(curve.read(peer.vertex).value), type, ColorRole::text, {0, top}));
    width = std::max(width, labels.back().box.width() + values.back().box.width() + 32);
    top += heightOf(type) + 2;
  }
  for (Label& value : values) value.box.moveRight(pad + width);
  labels.insert(labels.end(), values.begin(), values.end());
  top += 3 + addParagraph(labels, qt(readout.detail), Type::small, ColorRole::faint, {pad, top + 3},
                          width);

  const Frame& frame = layout.frames[hit.panel];
  const QPointF at = frame.mapToPixel(getPoint2d(page, frame, hit));
  QRectF box(at + QPointF(16, 16), QSizeF(width + 2 * pad, top + pad - 2));
  if (box.right() > layout.size.width() - 2) box.moveLeft(std::max(2.0, at.x() - 16 - box.width()));
  if (box.bottom() > layout.size.height() - 2)
    box.moveTop(std::max(2.0, at.y() - 16 - box.height()));
  painter.translate(box.topLeft().toPoint());
  painter.setPen(getColor(theme.border));
  painter.setBrush(getColor(theme.panel, 0.97));
  painter.drawRoundedRect(QRectF({0.5, 0.5}, box.size().toSize()), 6, 6);
  painter.setPen(Qt::NoPen);
  for (std::size_t row = 0; row < peers.size(); ++row) {
    painter.setBrush(getColor(theme.of(curveOf(page, peers[row]).pen)));
    painter.drawEllipse(QPointF(pad + 4, values[row].box.center().y()), 4, 4);
  }
  paintLabels(painter, labels, theme);
}

}  // namespace

std::optional<std::size_t> panelAt(const FigureLayout& layout, QPointF location) {
  for (std::size_t at = 0; at < layout.frames.size(); ++at) {
    if (layout.frames[at].area.adjusted(-1, -1, 1, 1).contains(location)) return at;
  }
  return std::nullopt;
}

std::optional<Hit> hitAt(const Figure& page, const FigureLayout& layout, QPointF location) {
  const std::optional<std::size_t> panel = panelAt(layout, location);
  if (!panel) return std::nullopt;
  const Frame& frame = layout.frames[*panel];
  const std::vector<Curve>& curves = page.panels[*panel].curves;
  std::optional<Hit> best;
  double minDistance = std::numeric_limits<double>::infinity();
  for (std::size_t at = 0; at < curves.size(); ++at) {
    const Curve& curve = curves[at];
    if (!curve.read) continue;
    std::size_t from = 0;
    std::size_t to = curve.vertices.size();
    if (curve.form != Form::dots) {
      const std::size_t next = firstVertexFrom(curve, frame.x.fromUnit(frame.unitAt(location).x));
      from = std::max<std::size_t>(next, 1) - 1;
      to = std::min(next + 1, to);
    }
    for (Hit hit{*panel, at, from}; hit.vertex < to; ++hit.vertex) {
      const Point2d point2d = getPoint2d(page, frame, hit);
      const QPointF off = frame.mapToPixel(point2d) - location;
      const double distance = std::abs(off.x()) + std::abs(off.y()) * (page.xIsSize ? 0.3 : 1);
      if (!inSquare(point2d) || distance >= minDistance) continue;
      minDistance = distance;
      best = hit;
    }
  }
  return best;
}

QPointF positionNextTo(const Figure& page, const FigureLayout& layout, Hit hit, int along,
                       int across) {
  const Frame& frame = layout.frames[hit.panel];
  const Point2d before = getPoint2d(page, frame, hit);
  const std::vector<Hit> peers = peersOf(page, hit);
  const auto own =
      std::ranges::find_if(peers, [&](const Hit& peer) { return peer.curve == hit.curve; });
  hit = peers[(own - peers.begin() + std::ssize(peers) + across) % std::ssize(peers)];
  const std::size_t next = hit.vertex + along;
  if (next < curveOf(page, hit).vertices.size()) hit.vertex = next;
  const Point2d after = getPoint2d(page, frame, hit);
  return frame.mapToPixel(inSquare(after) ? after : before);
}

QString readingOf(const Figure& page, const Hit& hit) {
  const Curve& curve = curveOf(page, hit);
  const Tooltip readout = curve.read(hit.vertex);
  return qt(curve.name + ". " + readout.location + ": " + readout.value + ". " + readout.detail);
}

void paintCrosshair(QPainter& painter, const Figure& page, const FigureLayout& layout,
                    const Hit& hit, const Theme& theme) {
  const Frame& frame = layout.frames[hit.panel];
  const Curve& curve = curveOf(page, hit);
  Tooltip readout = curve.read(hit.vertex);
  const Point2d point2d = getPoint2d(page, frame, hit);
  painter.save();
  painter.setPen(QPen(getColor(theme.faint, 0.6), 0));
  painter.drawLine(frame.mapToPixel({point2d.x, 0}), frame.mapToPixel({point2d.x, 1}));
  painter.drawLine(frame.mapToPixel({0, point2d.y}), frame.mapToPixel({1, point2d.y}));
  painter.setRenderHint(QPainter::Antialiasing);

  painter.setPen(QPen(getColor(theme.of(curve.pen), 0.7), 1));
  readout.samples.resize(std::min(readout.samples.size(), maxSamplesShown));
  for (const double sample : readout.samples) {
    const Point2d mark{point2d.x, frame.y.toUnit(sample)};
    const QPointF at = frame.mapToPixel(mark);
    if (inSquare(mark)) painter.drawLine(at - QPointF(9, 0), at + QPointF(9, 0));
  }
  painter.setPen(QPen(getColor(theme.paper), 1.5));
  for (const Hit& peer : peersOf(page, hit)) {
    const Point2d mark = getPoint2d(page, frame, peer);
    painter.setBrush(getColor(theme.of(curveOf(page, peer).pen)));
    if (inSquare(mark)) painter.drawEllipse(frame.mapToPixel(mark), 4, 4);
  }
  paintReadout(painter, page, layout, hit, readout, theme);
  painter.restore();
}

}  // namespace breakeven::gui
