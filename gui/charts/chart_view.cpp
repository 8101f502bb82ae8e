#include "gui/charts/chart_view.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

namespace breakeven::gui {
namespace {

constexpr double minDrag = 6;
constexpr int wheelGestureMilliseconds = 500;

}  // namespace

ChartView::ChartView() {
  setAccessibleName("Chart");
  setAttribute(Qt::WA_OpaquePaintEvent);
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
}

void ChartView::setPage(Figure page) {
  page_ = std::move(page);
  setAccessibleDescription(qt(page_.title));
  invalidate();
}

void ChartView::setViewport(const Viewport& viewport) {
  viewport_ = viewport;
  invalidate();
}

void ChartView::setLook(const Theme& theme, double magnification) {
  theme_ = &theme;
  magnification_ = magnification;
  invalidate();
}

void ChartView::invalidate() {
  layout_.reset();
  imageIsStale_ = true;
  update();
}

const FigureLayout& ChartView::pageLayout() {
  if (!layout_) {
    layout_ = layOut(page_, viewport_, QSizeF(size()) / magnification_, false);
    // Queued, because this runs during painting, when a widget must not resize.
    const int minimum = static_cast<int>(layout_->minHeight * magnification_);
    if (minimum != minimumHeight()) {
      QMetaObject::invokeMethod(
          this, [this, minimum] { setMinimumHeight(minimum); }, Qt::QueuedConnection);
    }
  }
  return *layout_;
}

void ChartView::paintEvent(QPaintEvent*) {
  const FigureLayout& layout = pageLayout();
  const QSize pixels = size() * devicePixelRatioF();
  if (imageIsStale_ || image_.size() != pixels) {
    if (image_.size() != pixels) image_ = QImage(pixels, QImage::Format_RGB32);
    image_.setDevicePixelRatio(devicePixelRatioF());
    QPainter painter(&image_);
    painter.scale(magnification_, magnification_);
    paintPage(painter, page_, layout, *theme_, &series_);
    imageIsStale_ = false;
  }
  QPainter painter(this);
  painter.drawImage(0, 0, image_);
  painter.scale(magnification_, magnification_);
  if (drag_ && !draggedBox().isNull()) {
    painter.setPen(getColor(theme_->accent));
    painter.setBrush(getColor(theme_->accent, 0.12));
    painter.drawRect(draggedBox());
  } else if (const auto hit = pointer_ ? hitAt(page_, layout, *pointer_) : std::nullopt) {
    paintCrosshair(painter, page_, layout, *hit, *theme_);
  }
}

void ChartView::resizeEvent(QResizeEvent*) { invalidate(); }

const LegendEntry* ChartView::legendEntryAt(QPointF position) {
  const std::vector<QRectF>& boxes = pageLayout().legend;
  for (std::size_t at = 0; at < boxes.size(); ++at) {
    if (boxes[at].contains(position) && !page_.legend[at].key.empty()) return &page_.legend[at];
  }
  return nullptr;
}

std::optional<std::size_t> ChartView::findProblemAt(QPointF position) {
  const std::vector<Frame>& frames = pageLayout().frames;
  for (std::size_t at = 0; at < frames.size(); ++at) {
    if (frames[at].area.adjusted(0, -frames[at].heading, 0, 0).contains(position))
      return page_.panels[at].opens;
  }
  return std::nullopt;
}

QRectF ChartView::draggedBox() const {
  if (!pointer_ || (*pointer_ - drag_->from).manhattanLength() < minDrag) return {};
  const QRectF& area = drag_->frame.area;
  QRectF box = QRectF(drag_->from, *pointer_).normalized();
  // A horizontal drag selects an x range at the full height.
  if (drag_->picksRange || box.height() < minDrag) {
    box.setTop(area.top());
    box.setBottom(area.bottom());
  }
  return box & area;
}

void ChartView::mousePressEvent(QMouseEvent* event) {
  pointer_ = event->position() / magnification_;
  if (event->button() == Qt::RightButton || event->button() == Qt::BackButton) {
    changeZoom(&Viewport::back);
  } else if (event->button() == Qt::ForwardButton) {
    changeZoom(&Viewport::forward);
  } else if (const auto panel = panelAt(pageLayout(), *pointer_)) {
    const bool picks = picksRanges_ || event->modifiers().testFlag(Qt::ShiftModifier);
    drag_ = Drag{pageLayout().frames[*panel], *pointer_,
                 picks && page_.xIsSize && !page_.panels[*panel].opens};
  }
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
  pointer_ = event->position() / magnification_;
  const auto panel = panelAt(pageLayout(), *pointer_);
  const bool clickable = legendEntryAt(*pointer_) != nullptr || findProblemAt(*pointer_);
  setCursor(clickable ? Qt::PointingHandCursor : panel ? Qt::CrossCursor : Qt::ArrowCursor);
  update();
}

void ChartView::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  pointer_ = event->position() / magnification_;
  const QRectF box = drag_ ? draggedBox() : QRectF();
  const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
  update();
  if (box.isNull()) return click(*pointer_);
  const Point2d low = drag->frame.unitAt(box.bottomLeft());
  const Point2d high = drag->frame.unitAt(box.topRight());
  if (drag->picksRange) {
    emit rangePicked(drag->frame.x.fromUnit(low.x), drag->frame.x.fromUnit(high.x));
  } else {
    zoomTo(drag->frame, low, high, false);
  }
}

void ChartView::click(QPointF position) {
  if (const LegendEntry* entry = legendEntryAt(position)) {
    emit seriesToggled(std::string(entry->key));
  } else if (const auto problemIndex = findProblemAt(position)) {
    emit problemOpened(*problemIndex);
  }
}

void ChartView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return mousePressEvent(event);
  if (panelAt(pageLayout(), event->position() / magnification_)) changeZoom(&Viewport::fit);
}

void ChartView::wheelEvent(QWheelEvent* event) {
  pointer_ = event->position() / magnification_;
  const auto panel = panelAt(pageLayout(), *pointer_);
  // Over the overview's subplots, the wheel scrolls instead of zooming.
  if (!panel || page_.panels[*panel].opens || event->angleDelta().y() == 0) return event->ignore();
  zoomBy(std::pow(0.8, event->angleDelta().y() / 120.0));
}

void ChartView::zoomBy(double factor) {
  const FigureLayout& layout = pageLayout();
  if (layout.frames.empty()) return;
  const auto panel = pointer_ ? panelAt(layout, *pointer_) : std::nullopt;
  const Frame& frame = layout.frames[panel.value_or(0)];
  const Point2d pivot = panel ? frame.unitAt(*pointer_) : Point2d{0.5, 0.5};
  const auto corner = [&](double at) {
    return Point2d{std::lerp(pivot.x, at, factor), std::lerp(pivot.y, at, factor)};
  };
  const bool amend = sinceWheel_.isValid() && !sinceWheel_.hasExpired(wheelGestureMilliseconds);
  zoomTo(frame, corner(0), corner(1), amend);
  sinceWheel_.start();
}

void ChartView::zoomTo(const Frame& frame, Point2d low, Point2d high, bool amend) {
  viewport_.zoomTo({{frame.x.fromUnit(low.x), frame.x.fromUnit(high.x)},
                    {frame.y.fromUnit(low.y), frame.y.fromUnit(high.y)}},
                   amend);
  sinceWheel_.invalidate();
  invalidate();
  emit zoomed();
}

void ChartView::changeZoom(void (Viewport::*change)()) {
  (viewport_.*change)();
  sinceWheel_.invalidate();
  invalidate();
  emit zoomed();
}

void ChartView::keyPressEvent(QKeyEvent* event) {
  const int along = (event->key() == Qt::Key_Right) - (event->key() == Qt::Key_Left);
  const int across = (event->key() == Qt::Key_Down) - (event->key() == Qt::Key_Up);
  const FigureLayout& layout = pageLayout();
  if ((along == 0 && across == 0) || layout.frames.empty()) return QWidget::keyPressEvent(event);
  const auto hit = pointer_ ? hitAt(page_, layout, *pointer_) : std::nullopt;
  pointer_ =
      hit ? positionNextTo(page_, layout, *hit, along, across) : layout.frames[0].area.center();
  if (const auto next = hitAt(page_, layout, *pointer_)) {
    setAccessibleDescription(readingOf(page_, *next));
  }
  update();
}

void ChartView::leaveEvent(QEvent*) {
  if (!drag_) pointer_.reset();
  update();
}

}  // namespace breakeven::gui
