#include "gui/panels/workload_picker.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QGuiApplication>
#include <QPainter>
#include <QScreen>
#include <QToolButton>

#include <algorithm>

#include "core/workloads/workload.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/widgets/widget_factory.hpp"

namespace breakeven::gui {
namespace {

struct Family {
  std::string_view name;
  std::vector<std::string> members;
};

/// The workload families, in order of first occurrence.
std::vector<Family> families() {
  std::vector<Family> all;
  for (const Workload* workload : workloads()) {
    const auto known = std::ranges::find(all, workload->family, &Family::name);
    (known == all.end() ? all.emplace_back(Family{workload->family}) : *known)
        .members.emplace_back(workload->name);
  }
  return all;
}

}  // namespace

WorkloadPicker::WorkloadPicker() {
  setObjectName("picker");
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  connect(this, &QPushButton::clicked, this, &WorkloadPicker::openSheet);
}

void WorkloadPicker::setChosen(std::vector<std::string> names) {
  for (std::string& name : names) name = find_workload(name).name;
  chosen_ = std::move(names);
  showChoice();
}

void WorkloadPicker::showChoice() {
  QStringList names;
  for (const std::string& name : chosen_) names.append(qt(name));
  QString label = names.join(", ");
  const auto fits = [&] {
    return names.size() == 1 || fontMetrics().horizontalAdvance(label) <= width() - 34;
  };
  if (!fits()) label = QString("%1 and %2 more").arg(names.front()).arg(names.size() - 1);
  if (!fits()) label = QString("%1 workloads").arg(names.size());
  setText(label);
  for (QPushButton* chip : chips_) chip->setChecked(names.contains(chip->accessibleName()));
}

void WorkloadPicker::paintEvent(QPaintEvent* event) {
  QPushButton::paintEvent(event);
  QPainter painter(this);
  QIcon(":/icons/chevron.png").paint(&painter, {width() - 18, (height() - 12) / 2, 12, 12});
}

void WorkloadPicker::resizeEvent(QResizeEvent*) { showChoice(); }

// Built on first use, so that it does not delay startup.
void WorkloadPicker::makeSheet() {
  constexpr int columns = 4;
  sheet_ = new QFrame(this, Qt::Popup);
  sheet_->setObjectName("sheet");
  sheet_->setAttribute(Qt::WA_NoMouseReplay);
  auto* grid = new QGridLayout(sheet_);
  grid->setContentsMargins(12, 8, 12, 12);
  grid->setSpacing(4);
  int row = 0;
  for (const Family& family : families()) {
    auto* heading = new QToolButton;
    heading->setObjectName("family");
    heading->setText(literal(qt(family.name)));
    describe(heading, qt(family.name), "Choose the whole family");
    connect(heading, &QToolButton::clicked, this, [this, family] { pick(family.members); });
    grid->addWidget(heading, row++, 0, 1, columns, Qt::AlignLeft);
    int index = 0;
    for (const std::string& name : family.members) {
      QPushButton* chip = chips_.emplace_back(newChip(name, find_workload(name).summary));
      connect(chip, &QPushButton::clicked, this, [this, name] { pick({name}); });
      grid->addWidget(chip, row + index / columns, index % columns);
      ++index;
    }
    row += (index + columns - 1) / columns;
  }
  for (int column = 0; column < columns; ++column) grid->setColumnMinimumWidth(column, 104);
  several_ = new QCheckBox("Several at once");
  describe(several_, "Several at once", "A click adds or removes a workload. Ctrl does the same.");
  grid->setRowMinimumHeight(row, 4);
  grid->addWidget(several_, row + 1, 0, 1, columns);
}

void WorkloadPicker::openSheet() {
  if (sheet_ == nullptr) makeSheet();
  showChoice();
  several_->setChecked(false);
  sheet_->adjustSize();
  QPoint corner = mapToGlobal(rect().bottomLeft()) + QPoint(0, 3);
  const QRect availableArea = screen()->availableGeometry();
  corner.setY(std::max(availableArea.top(),
                       std::min(corner.y(), availableArea.bottom() - sheet_->height())));
  sheet_->move(corner);
  sheet_->show();
  (*std::ranges::find_if(chips_, &QPushButton::isChecked))->setFocus();
}

void WorkloadPicker::pick(const std::vector<std::string>& names) {
  const std::vector<std::string> before = chosen_;
  const auto isPicked = [&](const std::string& name) { return std::ranges::contains(names, name); };
  if (!several_->isChecked() &&
      !QGuiApplication::keyboardModifiers().testFlag(Qt::ControlModifier)) {
    chosen_ = names;
    sheet_->hide();
  } else if (std::erase_if(chosen_, isPicked) < names.size()) {
    chosen_.insert(chosen_.end(), names.begin(), names.end());
  }
  if (chosen_.empty()) chosen_ = before;
  showChoice();
  if (chosen_ != before) emit moved();
}

}  // namespace breakeven::gui
