#include "gui/dialogs/block_matrix_widget.hpp"

#include <QKeyEvent>
#include <QPainter>
#include <algorithm>

#include "gui/charts/text_rendering.hpp"

namespace breakeven::gui {

BlockMatrixWidget::BlockMatrixWidget(const Theme& theme, Chooser choose)
    : theme_(theme), choose_(std::move(choose)) {
  setMinimumSize(choose_ ? QSize(216, 216) : QSize(120, 120));
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  if (!choose_) return;
  setFocusPolicy(Qt::StrongFocus);
  setCursor(Qt::PointingHandCursor);
}

void BlockMatrixWidget::setScene(Scene scene) {
  scene_ = std::move(scene);
  update();
}

Rgb BlockMatrixWidget::colourAhead(const Theme& theme, potrf::Index steps) {
  if (steps == 0) return mix(theme.of(ColorRole::orange), theme.paper, 0.65);
  return steps < 0 ? mix(theme.of(ColorRole::blue), theme.paper, 0.45)
                   : mix(theme.faint, theme.paper, 0.3);
}

QRectF BlockMatrixWidget::cellOf(potrf::Index row, potrf::Index column) const {
  // Integer pixel coordinates keep the cells sharp and equal in size.
  constexpr int margin = 5;
  constexpr int gap = 2;
  const potrf::Index availableWidth =
      std::min(width(), height()) - 2 * margin - gap * (flipGrid.count() - 1);
  const potrf::Index pitch = availableWidth / flipGrid.n;
  const auto mapToPixel = [=](potrf::Index index) {
    const potrf::Index pixels = margin + index * pitch + index / flipGrid.block * gap;
    return static_cast<double>(pixels);
  };
  const auto side = static_cast<double>(pitch > 5 ? pitch - 1 : pitch);
  return {mapToPixel(column), mapToPixel(row), side, side};
}

void BlockMatrixWidget::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const BitFlipTrace::Frame& frame = scene_.frame;
  for (potrf::Index column = 0; column < flipGrid.n; ++column) {
    for (potrf::Index row = column; row < flipGrid.n; ++row) {
      const bool isCorrupted =
          !frame.corrupted.empty() && frame.corrupted[row + column * flipGrid.n];
      const bool isOpen =
          !scene_.exposed || (scene_.exposed->rows.contains(row / flipGrid.block) &&
                              scene_.exposed->columns.contains(column / flipGrid.block));
      const Rgb colour =
          isCorrupted ? theme_.danger : colourAhead(theme_, column / flipGrid.block - frame.step);
      painter.fillRect(cellOf(row, column), getColor(colour, isOpen ? 1 : 0.3));
    }
  }
  const QRectF cell = cellOf(scene_.fault.row, scene_.fault.column);
  const double radius = cell.width() / 2 + 3.5;
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(getColor(hasFocus() ? theme_.accent : theme_.text), choose_ ? 2.2 : 1.4));
  painter.drawEllipse(cell.center(), radius, radius);
}

void BlockMatrixWidget::mousePressEvent(QMouseEvent* event) {
  potrf::Index row = 0;
  potrf::Index column = 0;
  for (potrf::Index at = 0; at < flipGrid.n; ++at) {
    if (cellOf(at, at).top() <= event->position().y()) row = at;
    if (cellOf(at, at).left() <= event->position().x()) column = at;
  }
  if (choose_ && row >= column) choose_(row, column);
}

void BlockMatrixWidget::keyPressEvent(QKeyEvent* event) {
  const auto along = [event](Qt::Key back, Qt::Key forward) {
    return event->key() == forward ? 1 : event->key() == back ? -1 : 0;
  };
  const int down = along(Qt::Key_Up, Qt::Key_Down);
  const int across = along(Qt::Key_Left, Qt::Key_Right);
  if (!choose_ || (down == 0 && across == 0)) return QWidget::keyPressEvent(event);
  const potrf::Index row = scene_.fault.row + down;
  const potrf::Index column = scene_.fault.column + across;
  if (0 <= column && column <= row && row < flipGrid.n) choose_(row, column);
}

}  // namespace breakeven::gui
