#pragma once

#include <QWidget>
#include <vector>

class QLineEdit;
class QSlider;

namespace breakeven::gui {

/// A slider for one integer, beside a text field that also accepts a list.
class IntegerListEdit : public QWidget {
  Q_OBJECT

 public:
  IntegerListEdit(const QString& name, const QString& whenEmpty);

  void setStops(std::vector<std::int64_t> stops);
  QString text() const;
  void setText(const QString& text);

 signals:
  void moved();
  void typed();

 private:
  void positionSlider();

  std::vector<std::int64_t> stops_{1};
  QSlider* slider_;
  QLineEdit* field_;
};

}  // namespace breakeven::gui
