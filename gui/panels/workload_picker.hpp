#pragma once

#include <QPushButton>
#include <string>
#include <vector>

class QCheckBox;

namespace breakeven::gui {

/// A button that lists the selected workloads, and opens a popup of all workloads by family.
class WorkloadPicker : public QPushButton {
  Q_OBJECT

 public:
  WorkloadPicker();

  /// Never empty.
  const std::vector<std::string>& chosen() const { return chosen_; }
  void setChosen(std::vector<std::string> names);

 signals:
  void moved();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void makeSheet();
  void openSheet();
  void pick(const std::vector<std::string>& names);
  void showChoice();

  std::vector<std::string> chosen_;
  QWidget* sheet_ = nullptr;
  QCheckBox* several_ = nullptr;
  std::vector<QPushButton*> chips_;
};

}  // namespace breakeven::gui
