#pragma once

#include <QWidget>
#include <optional>
#include <vector>

#include "core/measure/benchmark_runner.hpp"
#include "gui/exports/export_page.hpp"
#include "gui/views/result_summary.hpp"

class QBoxLayout;
class QStackedWidget;
class QTabBar;

namespace breakeven::gui {

class SummaryBanner;
class ChartView;
class SelectionBar;
class RunList;
class TableView;
class WelcomePage;

/// The text that a lesson displays instead of the view's summary, which addresses another question.
struct LessonPrompt {
  std::string question;
  std::string remark;
  bool isChartHidden = true;        ///< If true, no run is displayed yet.
  std::vector<std::int64_t> sizes;  ///< Sizes to mark in the chart.
};

/// The right side of the window: the summary and one view of the displayed run.
class ResultsPanel : public QWidget {
  Q_OBJECT

 public:
  explicit ResultsPanel(RunList& runList);

  /// Adds a tool button for `action` above the chart; null adds a stretch.
  void addTool(QAction* action);
  /// Presenter mode hides the tool row, and during a lesson the tabs too, to enlarge the chart.
  void setPresenting(bool presenting);
  void setLook(bool dark, double magnification);

  const View& view() const;
  void setView(const View& view);
  /// Each view has its own axes and zoom history.
  Viewport& viewportOf(const View& view);
  void changeViewport(const std::function<void(Viewport&)>& change);
  void setFocused(const Selection& focus);
  void toggleSeries(const std::string& key);
  const UnitChoices& units() const { return viewInput_.units; }
  void setUnits(UnitChoices units);
  /// For a single-size view; 0 selects the view's default.
  void setSize(std::int64_t size);

  bool showsComparison() const { return view().table == buildComparisonTable; }
  void setComparison(std::shared_ptr<const RunComparison> runComparison);

  bool showsAdvice() const { return view().control == ViewControl::question; }
  void setAdviceState(std::shared_ptr<const AdviceState> adviceState);

  /// If `keep`, draws the current curves faded behind those of the next run; otherwise removes
  /// them.
  void keepPreviousRun(bool keep);
  void setPrompt(std::optional<LessonPrompt> prompt);

  bool showsRun() const { return viewInput_.focus && !isChartHidden(); }
  ViewState viewState() const;
  ChartView& chart() { return *chart_; }
  WelcomePage& welcome() { return *welcome_; }

 signals:
  /// The view, its viewport or its input changed.
  void changed();
  void runPicked();
  void refinementRangeSelected(const breakeven::RefinementRange& refinementRange);

 private:
  bool isChartHidden() const { return prompt_ && prompt_->isChartHidden; }
  ResultSummary answerFor(const ViewInput& shown) const;
  void refresh();
  void showTabsFor(const ViewInput& viewInput);
  void open(const Selection& focus);

  RunList& runList_;
  ViewInput viewInput_;
  std::optional<LessonPrompt> prompt_;
  bool presenting_ = false;
  std::vector<Viewport> viewports_{views().size()};

  SummaryBanner* answer_;
  QTabBar* tabs_;
  SelectionBar* focusBar_;
  QWidget* toolRow_;
  QBoxLayout* tools_;
  QStackedWidget* pages_;
  ChartView* chart_;
  TableView* table_;
  WelcomePage* welcome_;
};

}  // namespace breakeven::gui
