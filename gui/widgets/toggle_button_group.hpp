#pragma once

#include <QWidget>
#include <string>
#include <string_view>
#include <vector>

class QPushButton;

namespace breakeven::gui {

/// Toggle buttons, any number of which can be checked.
class ToggleButtonGroup : public QWidget {
  Q_OBJECT

 public:
  struct Choice {
    std::string_view name;
    std::string_view description;
  };

  explicit ToggleButtonGroup(const std::vector<Choice>& choices);

  /// The checked names among `offered()`.
  std::vector<std::string> chosen() const;
  void setChosen(const std::vector<std::string>& names);
  void choose(std::string_view name);
  /// Shows only the buttons in `names`. Hidden buttons keep their checked state.
  void offer(const std::vector<std::string>& names);
  const std::vector<std::string>& offered() const { return offered_; }

 signals:
  void moved();

 private:
  std::vector<QPushButton*> buttons_;
  std::vector<std::string> offered_;
};

}  // namespace breakeven::gui
