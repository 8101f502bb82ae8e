#pragma once

#include <QFileSystemWatcher>
#include <QTimer>
#include <QWidget>

#include "gui/lessons/lesson.hpp"
#include "gui/widgets/widget_factory.hpp"

class QButtonGroup;
class QVBoxLayout;

namespace breakeven::gui {

class RunController;
class ResultsPanel;

/// Presents a lesson. Each step hides the chart, asks for a prediction, and then replays the result
/// from the lesson's recording.
class LessonPanel : public QWidget {
  Q_OBJECT

 public:
  LessonPanel(RunController& bench, ResultsPanel& stage);

  /// Reloading the lesson in progress keeps its step index.
  void begin(Lesson lesson);
  bool inProgress() const { return phase_ != Phase::away; }
  void leave();

 signals:
  void stepShown(const breakeven::Plan& plan);
  void left();
  /// The contents of the current lesson's file changed.
  void edited(const QString& path);

 private:
  const LessonStep& step() const { return lesson_.steps[index_]; }
  QWidget* newFooter();
  void addKeys();
  void noticeEdit();
  void showStep(std::size_t index);
  void prompt(const QString& remark, bool isChartHidden);
  void addChoice(const QString& text);
  void advance();
  void showVerdict(const RunSnapshotPtr& run);

  RunController& controller_;
  ResultsPanel& resultsPanel_;
  Lesson lesson_;
  std::size_t index_ = 0;
  enum class Phase { away, asking, playing, answered } phase_ = Phase::away;
  QFileSystemWatcher watcher_;
  QTimer afterEdit_;

  QLabel* progress_ = plainLabel("field");
  QLabel* title_ = plainLabel("heading");
  QLabel* text_ = plainLabel("lessonText");
  QLabel* question_ = plainLabel("question");
  QLabel* verdict_ = plainLabel("verdict");
  QLabel* explanation_ = plainLabel("explanation");
  QButtonGroup* choices_;
  QVBoxLayout* choiceRows_;
  QPushButton* back_;
  QPushButton* next_;
};

}  // namespace breakeven::gui
