#pragma once

#include <QLabel>
#include <QScopeGuard>
#include <QWheelEvent>
#include <QWidget>
#include <exception>
#include <string_view>

class QAction;
class QComboBox;
class QFormLayout;
class QPushButton;
class QScrollArea;
class QToolButton;

/// Widget helpers shared by the panels. The style sheet selects widgets by object name.
namespace breakeven::gui {

/// Tooltip text that wraps, with any markup in `text` escaped.
QString tip(const QString& text);
/// Escapes `&`, which menus and buttons treat as a mnemonic marker.
QString literal(QString text);
/// Formats `seconds` coarsely, such as "3 s" or "12 min".
QString roughTime(double seconds);
/// Sets the accessible name, accessible description and tooltip of `widget`.
void describe(QWidget* widget, const QString& name, const QString& description);
/// Sets a property that the style sheet selects on.
void setStyleFlag(QWidget* widget, const char* flag, bool on);

/// Calls `read`, and marks `field` as invalid if and only if it throws.
template <class Read>
auto readField(QWidget* field, Read read) {
  const auto mark = qScopeGuard([field, before = std::uncaught_exceptions()] {
    setStyleFlag(field, "invalid", std::uncaught_exceptions() > before);
  });
  return read();
}
/// Resizes `window` to `size`, limited to the available screen area.
void resizeWithinScreen(QWidget& window, QSize size);

/// A word-wrapping label that never interprets `text` as markup.
QLabel* plainLabel(const QString& objectName, const QString& text = {});
/// Wraps `content` in a vertical-only scroll area.
QScrollArea* scrolling(QWidget* content);
/// Lays out `parent` vertically: `body` stretches and `foot` does not.
void stack(QWidget* parent, QWidget* body, QWidget* foot);
QPushButton* newButton(const QString& text, const QString& description);
/// A narrow checkable button.
QPushButton* newChip(std::string_view name, std::string_view description);
/// Sets the text and the accessible name of `button`.
void relabel(QPushButton* button, const QString& text);
QToolButton* buttonFor(QAction* action);
/// A combo box that may be narrower than its longest entry.
QComboBox* newCombo(const QString& name = {}, const QString& description = {});
/// Skips repopulating if `entries` is unchanged, so that an open popup survives a refresh.
void fillCombo(QComboBox* combo, const QStringList& entries, int current);

/// Rows of a label and a control, aligned with those of every other form.
QFormLayout* newForm(QWidget* parent);
void addRow(QFormLayout* form, const QString& label, const QString& description, QWidget* control);

/// Passes wheel events to the parent, so that scrolling over a control does not change the plan.
template <class Control>
class NoWheelWidget : public Control {
 protected:
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

}  // namespace breakeven::gui
