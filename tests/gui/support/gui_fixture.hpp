#pragma once

#include <QAbstractButton>
#include <QApplication>
#include <functional>
#include <memory>
#include <optional>

#include "gui/charts/chart_view.hpp"
#include "gui/panels/results_panel.hpp"
#include "gui/window/main_window.hpp"
#include "tests/support/process.hpp"

namespace breakeven::test {

/// Points Qt's settings, data and caches at a scratch folder, and has it work with no display
/// unless QT_QPA_PLATFORM says otherwise. Call it before anything else.
void isolateQt(const TemporaryDirectory& home);

/// Runs the event loop, sleeping as the real one does. Throws after two minutes.
void waitUntil(const std::function<bool()>& done);

/// Throws if no visible widget of that type has the accessible name.
template <class Widget>
Widget& named(const QWidget& parent, QAnyStringView name) {
  for (Widget* widget : parent.findChildren<Widget*>()) {
    if (widget->accessibleName() == name && widget->isVisible()) return *widget;
  }
  throw std::runtime_error("nothing visible is called " + name.toString().toStdString());
}

void click(const QWidget& parent, const QString& button);
/// Replaces a field's text, key by key.
void type(const QWidget& parent, const QString& field, const QString& text);
/// Picks a list's entry with the keyboard.
void pick(const QWidget& parent, const QString& list, const QString& entry);

/// Hands each modal dialog that `action` opens to the next of `answers`.
void withDialogs(const std::function<void()>& action,
                 const std::vector<std::function<void(QDialog&)>>& answers);
/// An answer for a file dialog.
std::function<void(QDialog&)> choosing(const std::string& path);

/// The real window, shown, and a user's hands.
struct GuiFixture {
  explicit GuiFixture(gui::Preferences preferences = {}, const std::string& autosave = {});

  void press(const QString& keys);
  /// A menu's entry, by its text without the ampersand.
  QAction& command(const QString& text) const;
  void showView(const std::string& name) const;
  void drag(QPointF from, QPointF to, Qt::KeyboardModifiers modifiers = {});
  void drop(const std::vector<std::string>& paths);
  /// Saves the run and opens the file.
  void open(const Run& run, const std::string& name = "made-up.jsonl");
  /// Until no job or file is being worked on, and the screen is up to date.
  void settle();
  /// Until a run that was not on show before has points.
  void waitForNewRun(const std::function<void()>& cause);

  /// Starts, changes and stops a measurement so many times, at ever different moments.
  void churn(int cycles);

  /// The text of the visible label with that object name; empty if there is none.
  QString label(const QString& name) const;
  gui::RunSnapshotPtr run();
  gui::ChartView& chart() { return window.stage().chart(); }
  /// Where values lie in the chart's first panel.
  QPointF mapToPixel(double x, double y);

  TemporaryDirectory directory;
  gui::RunController bench;
  gui::MainWindow window;
};

Plan parsePlan(const std::string& json);

}  // namespace breakeven::test
