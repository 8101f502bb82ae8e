#pragma once

#include <QWidget>

class QBoxLayout;
class QPushButton;

namespace breakeven::gui {

/// Replaces the chart until a run is open, and offers actions that produce one.
class WelcomePage : public QWidget {
 public:
  WelcomePage();

  /// Adds a button for `action`. The first button added is the primary one.
  QPushButton* offer(QAction* action, const QString& text, const QString& description);

 private:
  QBoxLayout* offers_;
};

}  // namespace breakeven::gui
