#pragma once

#include <QFrame>

class QLabel;

namespace breakeven::gui {

/// A message that stays until it is dismissed or replaced.
class MessageBar : public QFrame {
  Q_OBJECT

 public:
  /// A non-empty `action` adds a button with that label, which emits `accepted`.
  explicit MessageBar(const QString& action = {});
  void post(const QString& message);

 signals:
  void accepted();
  void dismissed();

 private:
  QLabel* text_;
};

}  // namespace breakeven::gui
