#pragma once

#include <QMainWindow>

#include "gui/lessons/lesson.hpp"
#include "gui/lessons/presets.hpp"
#include "gui/runs/run_controller.hpp"
#include "gui/window/preferences.hpp"
#include "gui/window/style_manager.hpp"

class QLabel;
class QProgressBar;
class QSplitter;
class QStackedWidget;

namespace breakeven::gui {

class AdvicePanel;
class LessonPanel;
class MessageBar;
class PlanPanel;
class ResultsPanel;

/// Composes the panels. Menus and dialogs use its public interface.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  MainWindow(RunController& bench, Preferences preferences);

  /// Opens runs, plans and lessons. Of several runs, all but the last become baselines.
  void open(const QStringList& paths);
  /// Opens the recording of `preset` in the preset's view.
  void openRecorded(const Preset& preset);
  void beginLesson(Lesson lesson);
  /// Offers to resume the latest aborted run in the autosave directory, if any.
  void offerToResume();
  /// Calls `work`, and emits `errorOccurred` if it throws a std::runtime_error.
  void attempt(const std::function<void()>& work);
  void announce(const QString& message);
  void noteRecent(const QString& path);

  bool dark() const { return preferences_.dark; }
  void setDark(bool dark);
  bool presenting() const { return presenting_; }
  void setPresenting(bool presenting);

  /// The preferences, first updated from the widgets' current state.
  Preferences& preferences();

  RunController& bench() { return controller_; }
  ResultsPanel& stage() { return *resultsPanel_; }
  PlanPanel& planPanel() { return *plan_; }
  AdvicePanel& advicePanel() { return *advice_; }

 signals:
  void errorOccurred(const QString& message);
  void planOpened();

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void arrange();
  void connectParts();
  void restore();
  void restoreAxes();
  /// Scale factor of fonts and charts: 1 unless presenting.
  double magnification() const;
  void restyle();
  void adoptShownRun();
  void showSideOfView();
  void showStatus();
  void showHardware();

  Preferences preferences_;
  RunController& controller_;
  StyleManager styler_;
  bool presenting_ = false;
  QString offered_;

  ResultsPanel* resultsPanel_ = nullptr;
  PlanPanel* plan_ = nullptr;
  AdvicePanel* advice_ = nullptr;
  LessonPanel* lesson_ = nullptr;
  MessageBar* notice_ = nullptr;
  MessageBar* offer_ = nullptr;
  QStackedWidget* side_ = nullptr;
  QSplitter* splitter_ = nullptr;
  QLabel* status_ = nullptr;
  QLabel* hardware_ = nullptr;
  QProgressBar* progress_ = nullptr;
};

}  // namespace breakeven::gui
