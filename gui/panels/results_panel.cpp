#include "gui/panels/results_panel.hpp"

#include <QBoxLayout>
#include <QScrollArea>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>
#include <cmath>

#include "core/util/limits.hpp"
#include "core/workloads/comm/comm_benchmark.hpp"
#include "core/workloads/workload.hpp"
#include "gui/charts/chart_view.hpp"
#include "gui/panels/selection_bar.hpp"
#include "gui/panels/summary_banner.hpp"
#include "gui/panels/table_view.hpp"
#include "gui/panels/welcome_page.hpp"
#include "gui/runs/run_list.hpp"
#include "gui/views/comparison_view.hpp"
#include "gui/views/survey_views.hpp"

namespace breakeven::gui {
namespace {

bool sameAxes(const Selection& one, const Selection& other) {
  return one && other && one.problem() == other.problem() &&
         one.run->header->plan.sizes == other.run->header->plan.sizes;
}

std::int64_t sizeNear(double value) {
  return std::llround(std::clamp(value, 1.0, static_cast<double>(limits::dimension)));
}

void markSizes(Figure& page, const std::vector<std::int64_t>& sizes) {
  if (!page.xIsSize) return;
  for (Subplot& panel : page.panels) {
    for (const std::int64_t size : sizes) {
      const auto x = static_cast<double>(size);
      panel.markers.push_back(
          {.x = x, .interval = {x, x}, .label = "Size " + std::to_string(size)});
    }
  }
}

/// A tab bar that reduces its tabs' padding before it scrolls them.
class CompactTabBar : public QTabBar {
 protected:
  QSize minimumTabSizeHint(int tab) const override { return QTabBar::tabSizeHint(tab); }
  QSize tabSizeHint(int tab) const override {
    return minimumTabSizeHint(tab) + QSize(fontMetrics().height() * 2 / 3, 0);
  }
};

}  // namespace

ResultsPanel::ResultsPanel(RunList& runList)
    : runList_(runList),
      answer_(new SummaryBanner),
      tabs_(new CompactTabBar),
      focusBar_(new SelectionBar(runList)),
      toolRow_(new QWidget),
      tools_(new QHBoxLayout(toolRow_)),
      pages_(new QStackedWidget),
      chart_(new ChartView),
      table_(new TableView),
      welcome_(new WelcomePage) {
  tabs_->setAccessibleName("Views");
  tabs_->setExpanding(false);
  tabs_->setDrawBase(false);
  tabs_->setFocusPolicy(Qt::TabFocus);
  for (const View& view : views()) {
    tabs_->setTabToolTip(tabs_->addTab(qt(view.label)), tip(qt(view.description)));
  }
  auto* tabRow = new QHBoxLayout;
  tabRow->setContentsMargins(6, 0, 0, 0);
  tabRow->addWidget(tabs_);

  tools_->setContentsMargins(14, 7, 10, 5);
  tools_->setSpacing(3);
  tools_->addWidget(focusBar_);
  pages_->addWidget(scrolling(chart_));
  pages_->addWidget(table_);
  pages_->addWidget(welcome_);
  // Otherwise WelcomePage, even when hidden, would make the window wider than a projector's screen.
  pages_->setMinimumWidth(400);

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(6, 0, 6, 0);
  column->setSpacing(0);
  column->addWidget(answer_);
  column->addLayout(tabRow);
  column->addWidget(toolRow_);
  column->addWidget(pages_, 1);

  connect(&runList_, &RunList::runsChanged, this, &ResultsPanel::refresh);
  connect(&runList_, &RunList::updated, this, &ResultsPanel::refresh);
  connect(tabs_, &QTabBar::currentChanged, this, &ResultsPanel::refresh);
  connect(focusBar_, &SelectionBar::focusPicked, this, &ResultsPanel::setFocused);
  connect(focusBar_, &SelectionBar::runPicked, this, &ResultsPanel::runPicked);
  connect(focusBar_, &SelectionBar::sizePicked, this, &ResultsPanel::setSize);
  connect(focusBar_, &SelectionBar::unitPicked, this, [this](Unit unit) {
    UnitChoices choices = units();
    choices[find_workload(viewInput_.focus.problem().workload).unit] = unit;
    setUnits(std::move(choices));
  });
  connect(table_, &TableView::rowOpened, this, &ResultsPanel::open);
  connect(chart_, &ChartView::seriesToggled, this, &ResultsPanel::toggleSeries);
  connect(chart_, &ChartView::problemOpened, this, [this](std::size_t problemIndex) {
    open({viewInput_.focus.run, problemIndex, viewInput_.focus.reuse});
  });
  connect(chart_, &ChartView::zoomed, this, [this] {
    viewportOf(view()) = chart_->viewport();
    emit changed();
  });
  connect(chart_, &ChartView::rangePicked, this, [this](double low, double high) {
    emit refinementRangeSelected({viewInput_.focus.problem(), sizeNear(low), sizeNear(high)});
  });
  refresh();
}

void ResultsPanel::addTool(QAction* action) {
  if (action == nullptr) return tools_->addStretch();
  tools_->addWidget(buttonFor(action));
}

void ResultsPanel::setPresenting(bool presenting) {
  presenting_ = presenting;
  toolRow_->setVisible(!presenting);
  tabs_->setVisible(!presenting || !prompt_);
}

void ResultsPanel::setLook(bool dark, double magnification) {
  chart_->setLook(getTheme(dark), magnification);
}

const View& ResultsPanel::view() const { return views()[tabs_->currentIndex()]; }

void ResultsPanel::setView(const View& view) {
  tabs_->setCurrentIndex(static_cast<int>(&view - views().data()));
}

Viewport& ResultsPanel::viewportOf(const View& view) { return viewports_[&view - views().data()]; }

void ResultsPanel::changeViewport(const std::function<void(Viewport&)>& change) {
  change(viewportOf(view()));
  chart_->setViewport(viewportOf(view()));
  emit changed();
}

void ResultsPanel::setFocused(const Selection& focus) {
  if (!sameAxes(focus, viewInput_.focus)) {
    for (Viewport& viewport : viewports_) viewport.forgetZooms();
  }
  if (focus.run != viewInput_.focus.run) viewInput_.adviceState.reset();
  viewInput_.focus = focus;
  viewInput_.name = runList_.shown() != nullptr ? runList_.shown()->name.toStdString() : "";
  viewInput_.baselines = runList_.baselines();
  viewInput_.siblingRuns = runList_.siblingRuns();
  const ViewInput shown = viewState().viewInput;
  answer_->setAnswer(answerFor(shown));
  focusBar_->setViewInput(shown, view().control);
  showTabsFor(shown);
  const bool isTable = view().table != nullptr && shown.focus;
  table_->setTable(isTable ? view().table(shown) : Table{});
  Figure page = isTable ? Figure{} : buildFigure(view(), shown);
  if (prompt_) markSizes(page, prompt_->sizes);
  chart_->setPage(std::move(page));
  chart_->setViewport(viewportOf(view()));
  pages_->setCurrentIndex(isTable ? 1 : shown.focus || prompt_ || showsAdvice() ? 0 : 2);
  emit changed();
}

ResultSummary ResultsPanel::answerFor(const ViewInput& shown) const {
  if (!prompt_) return view().answer(shown);
  return {prompt_->question, prompt_->remark,
          shown.focus ? formatDataSource(*shown.focus.run) : ""};
}

void ResultsPanel::showTabsFor(const ViewInput& viewInput) {
  int tab = 0;
  for (const View& one : views()) {
    const bool isSelected = &one == &view() || isOffered(one, viewInput);
    if (isSelected != tabs_->isTabVisible(tab)) tabs_->setTabVisible(tab, isSelected);
    ++tab;
  }
}

void ResultsPanel::setUnits(UnitChoices units) {
  viewInput_.units = std::move(units);
  for (const View& one : views()) {
    if (one.control == ViewControl::unit) viewportOf(one).forgetZooms();
  }
  refresh();
}

void ResultsPanel::setSize(std::int64_t size) {
  viewInput_.size = size;
  if (view().control == ViewControl::size) viewportOf(view()).forgetZooms();
  refresh();
}

void ResultsPanel::refresh() {
  const Selection before = viewInput_.focus;
  setFocused(focusIn(runList_.shown() ? runList_.shown()->snapshot : nullptr, before));
  if (!viewInput_.focus || (before && before.run->header == viewInput_.focus.run->header)) return;
  // For a new survey or MPI run, switch to a view that applies to it.
  if (showsSurvey(viewInput_)) {
    setView(findView("spread"));
  } else if (!isOffered(view(), viewInput_) &&
             (view().isApplicable == showsSurvey || is_communication(viewInput_.focus.problem()))) {
    setView(views().front());
  }
}

void ResultsPanel::open(const Selection& focus) {
  setFocused(focus);
  setView(views().front());
}

void ResultsPanel::toggleSeries(const std::string& key) {
  if (viewInput_.hidden.erase(key) == 0) viewInput_.hidden.insert(key);
  refresh();
}

void ResultsPanel::setComparison(std::shared_ptr<const RunComparison> runComparison) {
  viewInput_.runComparison = std::move(runComparison);
  refresh();
}

void ResultsPanel::setAdviceState(std::shared_ptr<const AdviceState> adviceState) {
  viewInput_.adviceState = std::move(adviceState);
  viewportOf(view()).forgetZooms();
  refresh();
}

void ResultsPanel::keepPreviousRun(bool keep) {
  const Selection& now = viewInput_.focus;
  if (!keep) {
    if (std::exchange(viewInput_.previousRun, {})) refresh();
  } else if (now && (!viewInput_.previousRun || now.run->complete() ||
                     now.run->pointCount() > viewInput_.previousRun.run->pointCount() / 2)) {
    // An incomplete run replaces `previousRun` only if it has over half as many points.
    viewInput_.previousRun = now;
  }
}

void ResultsPanel::setPrompt(std::optional<LessonPrompt> prompt) {
  prompt_ = std::move(prompt);
  if (isChartHidden()) viewInput_.hidden.clear();
  setPresenting(presenting_);
  refresh();
}

ViewState ResultsPanel::viewState() const {
  ViewInput viewInput = isChartHidden() ? ViewInput{} : viewInput_;
  if (viewInput.previousRun &&
      (!viewInput.focus || viewInput.previousRun.run->header == viewInput.focus.run->header)) {
    viewInput.previousRun = {};
  }
  return {&view(), std::move(viewInput), viewports_[tabs_->currentIndex()]};
}

}  // namespace breakeven::gui
