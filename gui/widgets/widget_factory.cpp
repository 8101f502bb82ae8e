#include "gui/widgets/widget_factory.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QListView>
#include <QPushButton>
#include <QScreen>
#include <QScrollArea>
#include <QStyle>
#include <QStyledItemDelegate>
#include <QToolButton>
#include <cmath>

#include "gui/charts/text_rendering.hpp"

namespace breakeven::gui {

QString tip(const QString& text) { return "<p>" + text.toHtmlEscaped() + "</p>"; }

QString literal(QString text) { return text.replace(u'&', "&&"); }

QString roughTime(double seconds) {
  if (seconds < 100) return QString("%1 s").arg(std::ceil(seconds));
  if (seconds < 6000) return QString("%1 min").arg(std::round(seconds / 60));
  return QString("%1 h").arg(std::round(seconds / 3600));
}

void describe(QWidget* widget, const QString& name, const QString& description) {
  widget->setAccessibleName(name);
  widget->setAccessibleDescription(description);
  widget->setToolTip(tip(description));
}

void setStyleFlag(QWidget* widget, const char* flag, bool on) {
  if (widget->property(flag).toBool() == on) return;
  widget->setProperty(flag, on);
  widget->style()->polish(widget);
  for (QWidget* child : widget->findChildren<QLineEdit*>()) child->style()->polish(child);
}

void resizeWithinScreen(QWidget& window, QSize size) {
  constexpr QSize frame(8, 40);
  window.resize(size.boundedTo(window.screen()->availableSize() - frame));
}

QLabel* plainLabel(const QString& objectName, const QString& text) {
  auto* label = new QLabel;
  label->setObjectName(objectName);
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  label->setMinimumWidth(40);
  label->setText(text);
  return label;
}

QScrollArea* scrolling(QWidget* content) {
  auto* scroll = new QScrollArea;
  scroll->setWidgetResizable(true);
  scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  scroll->setFocusPolicy(Qt::NoFocus);
  scroll->setWidget(content);
  content->setAutoFillBackground(false);
  return scroll;
}

void stack(QWidget* parent, QWidget* body, QWidget* foot) {
  auto* column = new QVBoxLayout(parent);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(body, 1);
  column->addWidget(foot);
}

QPushButton* newButton(const QString& text, const QString& description) {
  auto* button = new QPushButton(literal(text));
  describe(button, text, description);
  return button;
}

QPushButton* newChip(std::string_view name, std::string_view description) {
  QPushButton* chip = newButton(qt(name), qt(description));
  chip->setObjectName("chip");
  chip->setCheckable(true);
  return chip;
}

void relabel(QPushButton* button, const QString& text) {
  button->setText(literal(text));
  button->setAccessibleName(text);
}

QToolButton* buttonFor(QAction* action) {
  auto* button = new QToolButton;
  button->setDefaultAction(action);
  button->setAccessibleName(action->text().remove(u'&'));
  return button;
}

QComboBox* newCombo(const QString& name, const QString& description) {
  auto* combo = new NoWheelWidget<QComboBox>;
  describe(combo, name, description);
  combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  combo->setMinimumContentsLength(6);
  combo->setIconSize({0, 0});
  combo->setMaxVisibleItems(20);
  combo->setItemDelegate(new QStyledItemDelegate(combo));  // Qt's default ignores style sheets
  return combo;
}

void fillCombo(QComboBox* combo, const QStringList& entries, int current) {
  bool same = combo->count() == entries.size();
  for (int at = 0; same && at < entries.size(); ++at) same = combo->itemText(at) == entries[at];
  if (!same) {
    combo->clear();
    combo->addItems(entries);
    combo->view()->setMinimumWidth(std::min(combo->view()->sizeHintForColumn(0) + 24, 600));
  }
  combo->setCurrentIndex(current);
}

QFormLayout* newForm(QWidget* parent) {
  auto* form = new QFormLayout(parent);
  form->setContentsMargins({});
  form->setHorizontalSpacing(8);
  form->setVerticalSpacing(9);
  form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  return form;
}

void addRow(QFormLayout* form, const QString& label, const QString& description, QWidget* control) {
  QLabel* name = plainLabel("field", label);
  name->setFixedWidth(88);
  name->setMinimumHeight(28);
  name->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);  // aligns with the field's first row
  name->setToolTip(tip(description));
  describe(control, label, description);
  form->addRow(name, control);
}

}  // namespace breakeven::gui
