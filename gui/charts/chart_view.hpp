#pragma once

#include <QElapsedTimer>
#include <QImage>
#include <QWidget>
#include <optional>

#include "gui/charts/crosshair.hpp"
#include "gui/charts/figure_painter.hpp"

namespace breakeven::gui {

/// Displays a Figure with a crosshair, zoom and a clickable legend. The figure is cached in an
/// image, so pointer movement does not redraw it.
class ChartView : public QWidget {
  Q_OBJECT

 public:
  ChartView();

  void setPage(Figure page);
  void setViewport(const Viewport& viewport);
  void setLook(const Theme& theme, double magnification);
  /// If `picks`, a drag selects a size range, as Shift+drag always does, instead of a zoom box.
  void setPicksRanges(bool picks) { picksRanges_ = picks; }
  bool picksRanges() const { return picksRanges_; }
  /// Zooms about the crosshair, or else the center. A `factor` below 1 zooms in.
  void zoomBy(double factor);

  const Figure& page() const { return page_; }
  const Viewport& viewport() const { return viewport_; }
  const FigureLayout& pageLayout();
  QSize minimumSizeHint() const override { return {320, 160}; }

 signals:
  void zoomed();
  void seriesToggled(const std::string& key);
  void problemOpened(std::size_t problemIndex);
  void rangePicked(double low, double high);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  struct Drag {
    Frame frame;  ///< Copied at the drag's start, since new points may rescale the axes.
    QPointF from;
    bool picksRange = false;
  };

  void invalidate();
  void changeZoom(void (Viewport::*change)());
  void zoomTo(const Frame& frame, Point2d low, Point2d high, bool amend);
  void click(QPointF position);
  QRectF draggedBox() const;
  const LegendEntry* legendEntryAt(QPointF position);
  std::optional<std::size_t> findProblemAt(QPointF position);

  Figure page_;
  Viewport viewport_;
  const Theme* theme_ = &getTheme(false);
  double magnification_ = 1;
  bool picksRanges_ = false;

  QtChartsRenderer series_;
  std::optional<FigureLayout> layout_;
  QImage image_;
  bool imageIsStale_ = true;

  std::optional<QPointF> pointer_;
  std::optional<Drag> drag_;
  QElapsedTimer sinceWheel_;
};

}  // namespace breakeven::gui
