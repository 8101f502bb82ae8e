#include "gui/window/main_window.hpp"

#include <QCheckBox>
#include <QDateTime>
#include <QDropEvent>
#include <QFileInfo>
#include <QLayout>
#include <QMenuBar>
#include <QMimeData>
#include <QProgressBar>
#include <QScreen>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>

#include "core/io/plan_file.hpp"
#include "core/util/units.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/panels/advice_form.hpp"
#include "gui/panels/advice_panel.hpp"
#include "gui/panels/lesson_panel.hpp"
#include "gui/panels/plan_form.hpp"
#include "gui/panels/plan_panel.hpp"
#include "gui/panels/results_panel.hpp"
#include "gui/runs/recovery_marker.hpp"
#include "gui/widgets/message_bar.hpp"
#include "gui/window/comparison_controller.hpp"
#include "gui/window/file_actions.hpp"
#include "gui/window/file_kind.hpp"
#include "gui/window/menus.hpp"

namespace breakeven::gui {
namespace {

constexpr int sideWidth = 312;
constexpr int maxRecentFiles = 10;

QStringList filesIn(const QMimeData& data) {
  QStringList paths;
  for (const QUrl& url : data.urls()) {
    if (url.isLocalFile()) paths.append(url.toLocalFile());
  }
  return paths;
}

QString outcomeOf(const RunSnapshot& run) {
  const QString points = QString("%1 points").arg(run.pointCount());
  if (!run.complete()) return "Stopped after " + points;
  return run.fromFile ? points : points + " in " + qt(format_seconds(run.end->at));
}

}  // namespace

MainWindow::MainWindow(RunController& bench, Preferences preferences)
    : preferences_(std::move(preferences)),
      controller_(bench),
      styler_(*this, {preferences_.dark}) {
  setWindowTitle("Breakeven");
  setWindowIcon(QIcon(":/icons/breakeven.png"));
  setAcceptDrops(true);
  arrange();
  connectParts();
  restore();
  addMenus(*this);
  attachComparisonController(controller_, *resultsPanel_);
  plan_->setFocus();
}

void MainWindow::arrange() {
  resultsPanel_ = new ResultsPanel(controller_.runList());
  plan_ = new PlanPanel(controller_);
  advice_ = new AdvicePanel(controller_, *resultsPanel_);
  lesson_ = new LessonPanel(controller_, *resultsPanel_);
  notice_ = new MessageBar;
  side_ = new QStackedWidget;
  side_->setObjectName("side");
  side_->setMinimumWidth(sideWidth);
  side_->addWidget(plan_);
  side_->addWidget(advice_);
  side_->addWidget(lesson_);
  auto* right = new QWidget;
  stack(right, resultsPanel_, notice_);
  offer_ = new MessageBar("Resume it");
  right->layout()->addWidget(offer_);
  splitter_ = new QSplitter;
  splitter_->addWidget(side_);
  splitter_->addWidget(right);
  splitter_->setChildrenCollapsible(false);
  splitter_->setStretchFactor(1, 1);
  splitter_->setSizes({sideWidth, 1});
  setCentralWidget(splitter_);

  status_ = plainLabel("status");
  hardware_ = plainLabel("status");
  status_->setWordWrap(false);
  hardware_->setWordWrap(false);
  progress_ = new QProgressBar;
  progress_->setAccessibleName("Progress");
  progress_->setTextVisible(false);
  progress_->setFixedSize(140, 6);
  statusBar()->setSizeGripEnabled(false);
  statusBar()->addWidget(status_, 1);
  statusBar()->addPermanentWidget(progress_);
  statusBar()->addPermanentWidget(hardware_);
  showStatus();
}

void MainWindow::connectParts() {
  connect(this, &MainWindow::errorOccurred, notice_, &MessageBar::post);
  connect(&controller_, &RunController::errorOccurred, this, &MainWindow::errorOccurred);
  connect(&controller_, &RunController::stateChanged, this, &MainWindow::showStatus);
  connect(&controller_.runList(), &RunList::runsChanged, this, &MainWindow::showStatus);
  connect(&controller_, &RunController::machineKnown, this, &MainWindow::showHardware);
  connect(&controller_, &RunController::launchConfigChanged, this, &MainWindow::showHardware);
  connect(offer_, &MessageBar::accepted, this, [this] { controller_.resume(offered_); });
  connect(offer_, &MessageBar::dismissed, this,
          [this] { markUnfinished(toPath(offered_), false); });
  connect(&controller_, &RunController::opened, this, [this](const QStringList& paths) {
    for (const QString& path : paths) noteRecent(path);
    adoptShownRun();
  });
  connect(&controller_, &RunController::saved, this, [this](const QString& path) {
    noteRecent(path);
    announce("Saved " + path);
  });
  connect(resultsPanel_, &ResultsPanel::runPicked, this, &MainWindow::adoptShownRun);
  connect(resultsPanel_, &ResultsPanel::refinementRangeSelected, &controller_,
          &RunController::measureRefinementRange);
  connect(plan_, &PlanPanel::starting, this, [this](bool moved) {
    if (side_->currentWidget() == lesson_) lesson_->leave();
    notice_->hide();
    resultsPanel_->keepPreviousRun(moved);
  });
  connect(plan_, &PlanPanel::presetPicked, this, [this](const Preset& preset) {
    if (preset.view != nullptr) resultsPanel_->setView(*preset.view);
  });
  connect(plan_, &PlanPanel::recordingRequested, this, &MainWindow::openRecorded);
  connect(lesson_, &LessonPanel::stepShown, plan_, &PlanPanel::setPlan);
  connect(lesson_, &LessonPanel::edited, this, [this](const QString& path) { open({path}); });
  connect(lesson_, &LessonPanel::left, this, [this] {
    restoreAxes();
    showSideOfView();
    side_->setVisible(!presenting_);
  });
  connect(resultsPanel_, &ResultsPanel::changed, this, [this] {
    if (side_->currentWidget() != lesson_) showSideOfView();
  });
  connect(advice_, &AdvicePanel::calibrationRequested, this, [this](const Plan& plan) {
    attempt([&] {
      plan_->setPlan(plan);
      plan_->run();
    });
  });
  connect(advice_, &AdvicePanel::fileRequested, this,
          [this] { askToOpen(*this, controller_.autosaveDirectory()); });
  connect(advice_, &AdvicePanel::exportRequested, this,
          [this](const ExportFormat& format) { askToExportData(*this, format); });
}

void MainWindow::showSideOfView() {
  side_->setCurrentWidget(resultsPanel_->showsAdvice() ? static_cast<QWidget*>(advice_) : plan_);
}

void MainWindow::restore() {
  advice_->form().setEntries(preferences_.question);
  controller_.setLaunchConfig(preferences_.launchConfig);
  plan_->setPlan(preferences_.plan);
  plan_->liveBox().setChecked(preferences_.live);
  plan_->form().setExpanded(preferences_.expanded);
  for (const View& view : views()) {
    if (qt(view.name) == preferences_.view) resultsPanel_->setView(view);
  }
  restoreAxes();
  resultsPanel_->setLook(preferences_.dark, 1);
  if (!restoreGeometry(preferences_.geometry)) resizeWithinScreen(*this, {1280, 760});
  splitter_->restoreState(preferences_.splitter);
}

void MainWindow::restoreAxes() {
  for (const View& view : views()) {
    resultsPanel_->viewportOf(view).logX = !preferences_.linearAxes.contains(qt(view.name) + "/x");
    resultsPanel_->viewportOf(view).logY = !preferences_.linearAxes.contains(qt(view.name) + "/y");
  }
  resultsPanel_->setUnits(preferences_.units);
}

Preferences& MainWindow::preferences() {
  preferences_.launchConfig = controller_.launchConfig();
  preferences_.plan = plan_->lastValidPlan();
  preferences_.live = plan_->liveBox().isChecked();
  preferences_.expanded = plan_->form().expanded();
  preferences_.view = qt(resultsPanel_->view().name);
  preferences_.question = advice_->form().entries();
  // Do not store the units and axis scales that a lesson sets.
  if (!lesson_->inProgress()) {
    preferences_.units = resultsPanel_->units();
    preferences_.linearAxes.clear();
    for (const View& view : views()) {
      if (!resultsPanel_->viewportOf(view).logX)
        preferences_.linearAxes.append(qt(view.name) + "/x");
      if (!resultsPanel_->viewportOf(view).logY)
        preferences_.linearAxes.append(qt(view.name) + "/y");
    }
  }
  if (!presenting_) {
    preferences_.geometry = saveGeometry();
    preferences_.splitter = splitter_->saveState();
  }
  return preferences_;
}

void MainWindow::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    emit errorOccurred(qt(error.what()));
  }
}

void MainWindow::announce(const QString& message) { status_->setText(message); }

void MainWindow::open(const QStringList& paths) {
  notice_->hide();
  QStringList runs;
  for (const QString& path : paths) {
    attempt([&] {
      const FileKind kind = kindOf(path);
      if (kind == FileKind::run) return runs.append(path);
      if (kind == FileKind::lesson) {
        beginLesson(readLesson(path));
      } else {
        plan_->setPlan(read_plan(toPath(path)));
        lesson_->leave();
        emit planOpened();
      }
      noteRecent(path);
    });
  }
  if (!runs.isEmpty()) controller_.open(runs);
}

void MainWindow::openRecorded(const Preset& preset) {
  open({preset.recording});
  if (!resultsPanel_->showsAdvice())
    resultsPanel_->setView(preset.view != nullptr ? *preset.view : views().front());
}

void MainWindow::offerToResume() {
  const auto file = findLatestAbortedRun(toPath(controller_.autosaveDirectory()));
  if (!file) return;
  const QFileInfo run(*file);
  offered_ = run.filePath();
  offer_->post("A run was cut off on " + run.lastModified().toString("yyyy-MM-dd 'at' hh:mm") +
               ". Its points are kept, and only the rest needs measuring.");
}

void MainWindow::adoptShownRun() {
  lesson_->leave();
  resultsPanel_->keepPreviousRun(false);
  attempt([this] { plan_->setPlan(controller_.runList().shown()->snapshot->header->plan); });
}

void MainWindow::noteRecent(const QString& path) {
  if (isBundled(path)) return;
  QStringList& recent = preferences_.recentFiles;
  recent.prepend(QFileInfo(path).absoluteFilePath());
  recent.removeDuplicates();
  recent = recent.mid(0, maxRecentFiles);
}

void MainWindow::beginLesson(Lesson lesson) {
  preferences();  // saves the units and axis scales to restore afterward
  notice_->hide();
  plan_->stop();
  side_->setCurrentWidget(lesson_);
  side_->show();
  lesson_->begin(std::move(lesson));
}

// Scales with the resolution, since a projected image's physical size is independent of it.
double MainWindow::magnification() const {
  const QSizeF pixels = screen()->size();
  return presenting_ ? std::max(1.45, std::min(pixels.width() / 960, pixels.height() / 540)) : 1;
}

void MainWindow::restyle() {
  styler_.change({preferences_.dark, magnification()});
  resultsPanel_->setLook(preferences_.dark, magnification());
}

void MainWindow::setDark(bool dark) {
  preferences_.dark = dark;
  restyle();
}

void MainWindow::setPresenting(bool presenting) {
  preferences();  // saves the layout to restore afterward
  presenting_ = presenting;
  menuBar()->setVisible(!presenting);
  statusBar()->setVisible(!presenting);
  side_->setVisible(!presenting || side_->currentWidget() == lesson_);
  side_->setMinimumWidth(qRound(sideWidth * magnification()));
  resultsPanel_->setPresenting(presenting);
  restyle();
  setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
  if (!presenting) splitter_->restoreState(preferences_.splitter);
}

void MainWindow::showStatus() {
  const Progress& progress = controller_.progress();
  const RunListEntry* shown = controller_.runList().shown();
  progress_->setVisible(controller_.running());
  progress_->setValue(static_cast<int>(100 * progress.fraction));
  if (controller_.paused()) {
    announce("Paused");
  } else if (controller_.running()) {
    announce(progress.stage.empty()
                 ? "Starting"
                 : qt(progress.stage) + ", about " + roughTime(progress.seconds_left) + " left");
  } else if (!controller_.idle()) {
    announce("Working");
  } else {
    announce(shown != nullptr ? outcomeOf(*shown->snapshot) : "Ready");
  }
}

void MainWindow::showHardware() {
  const std::optional<MachineInfo>& machine = controller_.machine();
  QString text;
  QString more;
  if (controller_.launchConfig().remote()) {
    more = text = "Measuring through " + controller_.launchConfig().name();
  } else if (machine) {
    text = qt(machine->cpu.name + "  ·  " + (machine->gpu ? machine->gpu->name : "no GPU"));
    more = qt(machine->no_gpu);
  }
  hardware_->setText(fontMetrics().elidedText(text, Qt::ElideMiddle, 600));
  hardware_->setToolTip(more.isEmpty() ? more : tip(more));
}

void MainWindow::closeEvent(QCloseEvent* event) {
  const std::vector<RunListEntry>& runs = controller_.runList().runs();
  event->setAccepted(
      std::ranges::none_of(runs,
                           [](const RunListEntry& run) { return run.record->onlyInMemory(); }) ||
      confirmLoss(*this));
  if (event->isAccepted()) controller_.interrupt();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!filesIn(*event->mimeData()).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) { open(filesIn(*event->mimeData())); }

}  // namespace breakeven::gui
