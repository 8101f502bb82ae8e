#include "gui/widgets/toggle_button_group.hpp"

#include <QGridLayout>
#include <QPushButton>

#include <algorithm>

#include "core/model/enums.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/widgets/widget_factory.hpp"

namespace breakeven::gui {
namespace {

using ButtonRow = std::vector<QPushButton*>;

/// How many buttons as wide as `chip` fit in one row of the side panel.
std::size_t maxInRowWith(const QPushButton* chip) {
  const double width = widthOf(chip->text(), Type::body);
  return width <= 36 ? 3 : width <= 76 ? 2 : 1;
}

std::vector<ButtonRow> rowsOf(const ButtonRow& chips) {
  std::vector<ButtonRow> rows;
  std::size_t rowCapacity = 0;
  for (QPushButton* chip : chips) {
    rowCapacity = std::min(rowCapacity, maxInRowWith(chip));
    if (rows.empty() || rows.back().size() >= rowCapacity) {
      rows.emplace_back();
      rowCapacity = maxInRowWith(chip);
    }
    rows.back().push_back(chip);
  }
  return rows;
}

}  // namespace

ToggleButtonGroup::ToggleButtonGroup(const std::vector<Choice>& choices) {
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins({});
  grid->setSpacing(4);
  std::vector<std::string> names;
  for (const Choice& choice : choices) {
    QPushButton* button = buttons_.emplace_back(newChip(choice.name, choice.description));
    button->setParent(this);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(button, &QPushButton::clicked, this, &ToggleButtonGroup::moved);
    names.emplace_back(choice.name);
  }
  offer(names);
}

void ToggleButtonGroup::offer(const std::vector<std::string>& names) {
  constexpr int cells = 6;
  if (std::exchange(offered_, names) == names) return;
  auto* grid = static_cast<QGridLayout*>(layout());
  for (int cell = 0; cell < cells; ++cell) grid->setColumnStretch(cell, 1);
  ButtonRow shown;
  for (QPushButton* button : buttons_) {
    grid->removeWidget(button);
    const bool isSelected = std::ranges::contains(names, button->accessibleName().toStdString());
    button->setVisible(isSelected);
    if (isSelected) shown.push_back(button);
  }
  if (!shown.empty()) setFocusProxy(shown.front());
  int index = 0;
  for (const ButtonRow& row : rowsOf(shown)) {
    const int span = cells / static_cast<int>(row.size());
    for (QPushButton* button : row) {
      grid->addWidget(button, index / cells, index % cells, 1, span);
      index += span;
    }
  }
}

std::vector<std::string> ToggleButtonGroup::chosen() const {
  std::vector<std::string> names;
  for (const QPushButton* button : buttons_) {
    std::string name = button->accessibleName().toStdString();
    if (button->isChecked() && std::ranges::contains(offered_, name))
      names.push_back(std::move(name));
  }
  return names;
}

void ToggleButtonGroup::choose(std::string_view name) {
  for (QPushButton* button : buttons_) {
    if (button->accessibleName() == qt(name)) button->setChecked(true);
  }
}

void ToggleButtonGroup::setChosen(const std::vector<std::string>& names) {
  for (QPushButton* button : buttons_) {
    button->setChecked(std::ranges::contains(names, button->accessibleName().toStdString()));
  }
}

}  // namespace breakeven::gui
