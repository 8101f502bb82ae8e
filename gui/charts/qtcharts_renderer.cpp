#include "gui/charts/qtcharts_renderer.hpp"

#include <QAreaSeries>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>
#include <QPainter>
#include <QValueAxis>

namespace breakeven::gui {
namespace {

// Padding in pixels: QtCharts clips at the plot area, which would thin a line along an edge.
constexpr double bleed = 4;

}  // namespace

/// Reuses series between paints, since adding one costs far more than replacing its points.
template <class QtSeries>
class SeriesPool {  // NOLINT(misc-use-internal-linkage): a member of QtChartsRenderer::Chart
 public:
  SeriesPool() {
    scene_.setItemIndexMethod(QGraphicsScene::NoIndex);
    scene_.addItem(chart_);
    chart_->setBackgroundVisible(false);
    chart_->legend()->hide();
    chart_->layout()->setContentsMargins(0, 0, 0, 0);
    chart_->setMargins({});
    chart_->setMinimumSize(1, 1);
    for (const auto side : {Qt::AlignBottom, Qt::AlignLeft}) {
      auto* axis = new QValueAxis;
      axis->hide();
      chart_->addAxis(axis, side);
    }
    // Chart units equal painter units at any plot size, so the chart is laid out only once.
    chart_->resize(extent, extent);
    chart_->setPlotArea({0, 0, extent, extent});
    chart_->layout()->activate();
  }

  QtSeries& next(QtSeries* (*make)()) {
    if (used_ == series_.size()) {
      series_.push_back(make());
      chart_->addSeries(series_.back());
      for (QAbstractAxis* axis : chart_->axes()) {
        series_.back()->attachAxis(axis);
        axis->setRange(0, extent);
      }
    }
    series_[used_]->show();
    return *series_[used_++];
  }

  void paint(QPainter& painter, const QRectF& area) {
    for (std::size_t spare = used_; spare < series_.size(); ++spare) series_[spare]->hide();
    const QRectF target = area.adjusted(-bleed, -bleed, bleed, bleed);
    if (used_ > 0) scene_.render(&painter, target, {{}, target.size()});
    used_ = 0;
  }

  static QList<QPointF> pointsOf(const Polyline& line, const QRectF& area) {
    QList<QPointF> points;
    points.reserve(std::ssize(line));
    for (const Point2d& point2d : line) {
      points.append(
          {bleed + point2d.x * area.width(), extent - bleed - (1 - point2d.y) * area.height()});
    }
    return points;
  }

 private:
  static constexpr double extent = 16384;

  QGraphicsScene scene_;
  QChart* chart_ = new QChart;  // owned by the scene
  std::vector<QtSeries*> series_;
  std::size_t used_ = 0;
};

namespace {

QLineSeries* newLine() { return new QLineSeries; }

QAreaSeries* newArea() {
  auto* area = new QAreaSeries;
  area->setUpperSeries(new QLineSeries(area));
  area->setLowerSeries(new QLineSeries(area));
  area->setPen(QPen(Qt::NoPen));
  return area;
}

}  // namespace

struct QtChartsRenderer::Chart {
  SeriesPool<QAreaSeries> areas;
  SeriesPool<QLineSeries> lines;
};

QtChartsRenderer::QtChartsRenderer() = default;
QtChartsRenderer::~QtChartsRenderer() = default;

void QtChartsRenderer::paint(QPainter& painter, const QRectF& area, const std::vector<Band>& bands,
                             const std::vector<Stroke>& strokes) {
  if (!chart_) chart_ = std::make_unique<Chart>();
  const auto pointsOf = SeriesPool<QLineSeries>::pointsOf;
  for (const Band& band : bands) {
    QAreaSeries& series = chart_->areas.next(newArea);
    series.setBrush(band.fill);
    series.upperSeries()->replace(pointsOf(band.upper, area));
    series.lowerSeries()->replace(pointsOf(band.lower, area));
  }
  painter.setRenderHint(QPainter::Antialiasing,
                        std::ranges::all_of(bands, std::mem_fn(&Band::smooth)));
  chart_->areas.paint(painter, area);
  painter.setRenderHint(QPainter::Antialiasing);
  for (const Stroke& stroke : strokes) {
    QLineSeries& series = chart_->lines.next(newLine);
    series.setPen(stroke.pen);
    series.replace(pointsOf(stroke.line, area));
  }
  painter.setBrush(Qt::NoBrush);  // QtCharts fills a dashed line with the current brush
  chart_->lines.paint(painter, area);
}

}  // namespace breakeven::gui
