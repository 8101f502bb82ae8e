#pragma once

#include <QTimer>

class QWidget;

namespace breakeven::gui {

struct Look {
  bool dark = false;
  double magnification = 1;
};

/// Applies the font, palette and style sheet to a window and its dialogs.
class StyleManager {
 public:
  /// Construct before the children of `window`, since restyling them is many times slower.
  StyleManager(QWidget& window, Look look);

  /// Takes several event loop iterations; the window is not repainted until the last.
  void change(Look look);

 private:
  void takeTurn();

  QWidget& window_;
  Look look_;
  int turn_ = 0;
  QTimer turns_;
};

}  // namespace breakeven::gui
