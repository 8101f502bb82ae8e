#pragma once

#include <QWidget>
#include <functional>
#include <optional>

#include "gui/lessons/bit_flip_demo.hpp"
#include "gui/plot/theme.hpp"

namespace breakeven::gui {

/// Draws the lower triangle of the bit-flip demo's matrix, one cell per element, grouped in blocks.
class BlockMatrixWidget : public QWidget {
 public:
  struct Scene {
    BitFlipTrace::Frame frame;
    potrf::Fault fault;                         ///< Its element is circled.
    std::optional<potrf::FaultRegion> exposed;  ///< Blocks outside it are dimmed.
  };
  using Chooser = std::function<void(potrf::Index row, potrf::Index column)>;

  /// If `choose` is set, the mouse and the arrow keys select an element.
  explicit BlockMatrixWidget(const Theme& theme, Chooser choose = {});

  void setScene(Scene scene);
  const Scene& scene() const { return scene_; }
  QRectF cellOf(potrf::Index row, potrf::Index column) const;

  /// The color of a block column that is `steps` after the current one; negative if finished.
  static Rgb colourAhead(const Theme& theme, potrf::Index steps);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  const Theme& theme_;
  Chooser choose_;
  Scene scene_;
};

}  // namespace breakeven::gui
