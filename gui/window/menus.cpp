#include "gui/window/menus.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenuBar>

#include "core/io/plan_file.hpp"
#include "gui/charts/chart_view.hpp"
#include "gui/dialogs/bit_flip_dialog.hpp"
#include "gui/dialogs/fault_campaign_dialog.hpp"
#include "gui/panels/plan_panel.hpp"
#include "gui/panels/results_panel.hpp"
#include "gui/panels/welcome_page.hpp"
#include "gui/widgets/widget_factory.hpp"
#include "gui/window/file_actions.hpp"
#include "gui/window/main_window.hpp"

namespace breakeven::gui {
namespace {

using Test = std::function<bool()>;

/// Declares each command with its enabled and checked predicates, and keeps the actions updated.
class Menus : public QObject {
 public:
  explicit Menus(MainWindow& window) : QObject(&window), window_(window) {
    addFileMenu(window.menuBar()->addMenu("&File"));
    addRunMenu(window.menuBar()->addMenu("&Run"));
    addViewMenu(window.menuBar()->addMenu("&View"));
    addLearnMenu(window.menuBar()->addMenu("&Learn"));
    add(window.menuBar()->addMenu("&Help"), "&Mouse, Keys and Licences", "F1",
        [this] { showHelp(window_); });
    for (QAction* tool :
         {pin_, sweep_, {}, refinementAction_, logX_, logY_, back_, fit_, export_}) {
      stage().addTool(tool);
    }
    measure_ = stage().welcome().offer(run_, {}, "Run the plan at the left");
    stage().welcome().offer(recording_, "Browse a recorded run",
                            "As measured on a GPU server. The File menu has more.");
    stage().welcome().offer(advice_, "Ask about your own problem",
                            "Whether offloading pays for your dimensions and reuse");
    stage().welcome().offer(firstLesson_, "Take a lesson",
                            "Predict a result, then see it. The Learn menu has more.");
    connect(&stage(), &ResultsPanel::changed, this, &Menus::refresh);
    connect(&bench(), &RunController::stateChanged, this, &Menus::refresh);
    connect(&window.planPanel(), &PlanPanel::validated, this, &Menus::refresh);
    refresh();
  }

 private:
  struct Command {
    QAction* action = nullptr;
    Test enabled;
    Test checked;
  };

  ResultsPanel& stage() { return window_.stage(); }
  RunController& bench() { return window_.bench(); }
  RunList& runList() { return window_.bench().runList(); }
  Viewport& viewport() { return stage().viewportOf(stage().view()); }

  QAction* add(QMenu* menu, const QString& text, const QString& keys, const Callback& run,
               Test enabled = {}, Test checked = {}) {
    auto* action = new QAction(text, this);
    if (!keys.isEmpty()) action->setShortcuts(QKeySequence::listFromString(keys));
    action->setCheckable(checked != nullptr);
    connect(action, &QAction::triggered, this, [this, run] {
      run();
      refresh();
    });
    if (menu != nullptr) menu->addAction(action);
    window_.addAction(action);  // so that its shortcuts work while the menu bar is hidden
    commands_.push_back({action, std::move(enabled), std::move(checked)});
    return action;
  }

  static QAction* asTool(QAction* action, const QString& text, const QString& description) {
    action->setIconText(text);
    const QString keys = action->shortcut().toString(QKeySequence::NativeText);
    action->setToolTip(tip(keys.isEmpty() ? description : description + " (" + keys + ")"));
    return action;
  }

  void refresh() {
    for (const Command& command : commands_) {
      if (command.enabled) command.action->setEnabled(command.enabled());
      if (command.checked) command.action->setChecked(command.checked());
    }
    relabel(measure_, bench().launchConfig().remote() ? "Measure the remote machine"
                                                      : "Measure this machine");
    // A reuse map with one row is uninformative, so show the reuse sweep button with it.
    const Selection focus = stage().viewState().viewInput.focus;
    const bool oneRow =
        stage().view().name == "reuse" && focus && focus.run->reuses(focus.problemIndex).size() < 2;
    for (QObject* holder : sweep_->associatedObjects()) {
      if (holder->inherits("QToolButton")) holder->setProperty("visible", oneRow);
    }
  }

  void addFileMenu(QMenu* menu) {
    add(menu, "&Open…", "Ctrl+O", [this] { askToOpen(window_); });
    add(menu, "Open &Folder…", "Ctrl+Shift+O", [this] { askToOpenDirectory(window_); });
    QMenu* recent = menu->addMenu("Open &Recent");
    connect(menu, &QMenu::aboutToShow, this, [this, recent] {
      recent->clear();
      for (const QString& path : window_.preferences().recentFiles) {
        recent->addAction(literal(path), this, [this, path] { window_.open({path}); });
      }
      recent->setEnabled(!recent->isEmpty());
    });
    add(menu, "Open an Earlier &Measurement…", "",
        [this] { askToOpen(window_, bench().autosaveDirectory()); });
    addRecordings(menu->addMenu("Open a &Bundled Recording"));
    menu->addSeparator();
    add(menu, "&Save Run…", "Ctrl+S", [this] { askToSaveRun(window_); }, hasRun_);
    add(menu, "Save &Plan…", "Ctrl+Shift+S", [this] { askToSavePlan(window_); }, hasPlan_);
    add(
        menu, "&Close Run", "Ctrl+W", [this] { closeRun(); },
        [this] { return hasRun_() && !bench().running(); });
    menu->addSeparator();
    export_ = asTool(add(
                         menu, "&Export…", "Ctrl+E", [this] { askToExport(window_); }, hasRun_),
                     "Export…", "Save this view as PNG, SVG or PDF");
    add(menu, "Export Repor&t…", "Ctrl+Shift+E", [this] { askToExportReport(window_); }, hasRun_);
    QMenu* data = menu->addMenu("Export &Data");
    data->setToolTipsVisible(true);
    for (const ExportFormat& format : export_formats()) {
      add(
          data, qt(format.name) + "…", "", [this, &format] { askToExportData(window_, format); },
          hasRun_)
          ->setToolTip(tip(qt(format.description)));
    }
    add(menu, "Copy as &Image", "Ctrl+Shift+C", [this] { copyPicture(window_); }, hasRun_);
    menu->addSeparator();
    add(menu, "&Quit", "Ctrl+Q", [this] { window_.close(); });
  }

  /// Each recording is labeled with the name of the first preset that uses it.
  void addRecordings(QMenu* menu) {
    const std::vector<Preset>& presets = window_.planPanel().presets();
    for (const QString& name : recordingNames()) {
      const QString path = findRecording(name);
      const auto named = std::ranges::find(presets, path, &Preset::recording);
      Preset preset = named != presets.end() ? *named : Preset{.name = name, .recording = path};
      if (path == bundledRecording)
        preset = {.name = "Reference: every shape and reuse", .recording = path};
      add(menu, literal(preset.name), "", [this, preset] { window_.openRecorded(preset); });
    }
    recording_ = menu->actions().front();
  }

  void closeRun() {
    const RunDocument* record = runList().shown()->record.get();
    if (record->onlyInMemory() && !confirmLoss(window_)) return;
    stage().keepPreviousRun(false);
    runList().remove(record);
  }

  void addRunMenu(QMenu* menu) {
    run_ =
        add(menu, "&Run", "Ctrl+R; Ctrl+Return", [this] { window_.planPanel().run(); }, hasPlan_);
    add(menu, "&Pause or Resume", "Ctrl+P", [this] { window_.planPanel().pauseOrResume(); });
    add(
        menu, "&Stop", "Ctrl+.", [this] { window_.planPanel().stop(); },
        [this] { return bench().running(); });
    add(menu, "&Machine and Libraries…", "Ctrl+M",
        [this] { window_.planPanel().chooseLaunchConfig(); });
    add(menu, "&Inject Faults…", "",
        [this] { (new FaultCampaignDialog(bench(), &window_))->show(); });
    menu->addSeparator();
    refinementAction_ = asTool(
        add(
            menu, "Drag to Measure &Finer", "Ctrl+F",
            [this] { stage().chart().setPicksRanges(!stage().chart().picksRanges()); },
            [this] { return hasChart_() && bench().canExtend() && stage().chart().page().xIsSize; },
            [this] { return stage().chart().picksRanges(); }),
        "Measure finer",
        "Drag over a range of sizes to measure it more finely. Shift and drag does the same.");
    sweep_ = asTool(add(
                        menu, "Sweep Re&use", "", [this] { sweepReuse(); }, hasPlan_),
                    "Measure reuse 1 to 1024", "Run the plan for a ladder of reuse values");
    pin_ = asTool(
        add(
            menu, "Pin as &Baseline", "Ctrl+B",
            [this] { runList().pin(runList().shown()->record.get(), !runList().shown()->pinned); },
            hasRun_, [this] { return hasRun_() && runList().shown()->pinned; }),
        "Pin", "Keep this run's curves in the charts of other runs");
    menu->addSeparator();
    add(
        menu, "Copy as &Command Line", "Ctrl+Shift+L",
        [this] {
          QGuiApplication::clipboard()->setText(qt(command_line(*window_.planPanel().plan())));
          window_.announce("Copied the command line");
        },
        hasPlan_);
  }

  void sweepReuse() {
    Plan plan = *window_.planPanel().plan();
    plan.reuse = {1, 2, 4, 8, 16, 64, 256, 1024};
    window_.attempt([&] {
      window_.planPanel().setPlan(plan);
      window_.planPanel().run();
    });
  }

  void addViewMenu(QMenu* menu) {
    int number = 0;
    for (const View& view : views()) {
      QString keys = view.control == ViewControl::question ? "Ctrl+Shift+A" : "";
      if (view.isApplicable == nullptr && ++number <= 10)
        keys = QString("Ctrl+%1").arg(number % 10);
      QAction* action = add(
          menu, qt(view.label), keys, [this, &view] { stage().setView(view); }, {},
          [this, &view] { return &stage().view() == &view; });
      if (view.control == ViewControl::question) advice_ = action;
    }
    menu->addSeparator();
    addSeriesMenu(menu->addMenu("&Series"));
    const auto addAxis = [&](const QString& text, const QString& keys, bool Viewport::* log,
                             Axis Figure::* axis) {
      const auto canBeLog = [this, axis] {
        return hasChart_() && !(stage().chart().page().*axis).linearOnly;
      };
      return add(
          menu, text, keys,
          [this, log] { stage().changeViewport([&](Viewport& one) { one.*log = !(one.*log); }); },
          canBeLog, [this, log, canBeLog] { return canBeLog() && viewport().*log; });
    };
    const QString logDescription = "On a logarithmic axis, equal steps are equal factors";
    logX_ = asTool(addAxis("Logarithmic &X Axis", "Ctrl+Shift+X", &Viewport::logX, &Figure::x),
                   "Log x", logDescription);
    logY_ = asTool(addAxis("Logarithmic &Y Axis", "Ctrl+Shift+Y", &Viewport::logY, &Figure::y),
                   "Log y", logDescription);
    add(menu, "Zoom &In", "Ctrl++; Ctrl+=", [this] { stage().chart().zoomBy(0.7); }, hasChart_);
    add(menu, "Zoom &Out", "Ctrl+-", [this] { stage().chart().zoomBy(1 / 0.7); }, hasChart_);
    const auto addZoom = [&](const QString& text, const QString& keys, void (Viewport::*change)(),
                             bool (Viewport::*possible)() const) {
      return add(
          menu, text, keys, [this, change] { stage().changeViewport(change); },
          [this, possible] { return (viewport().*possible)(); });
    };
    back_ = asTool(addZoom("&Previous Zoom", "Alt+Left", &Viewport::back, &Viewport::canGoBack),
                   "Back", "Go back to the previous zoom");
    addZoom("&Next Zoom", "Alt+Right", &Viewport::forward, &Viewport::canGoForward);
    fit_ = asTool(addZoom("Show &Everything", "Alt+Home", &Viewport::fit, &Viewport::zoomed), "Fit",
                  "Show everything, and follow new points");
    menu->addSeparator();
    add(
        menu, "&Dark Theme", "Ctrl+D", [this] { window_.setDark(!window_.dark()); }, {},
        [this] { return window_.dark(); });
  }

  void addSeriesMenu(QMenu* menu) {
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
      menu->clear();
      for (const LegendEntry& entry : stage().chart().page().legend) {
        if (entry.key.empty()) continue;
        QAction* action = menu->addAction(literal(qt(entry.name)), this,
                                          [this, key = entry.key] { stage().toggleSeries(key); });
        action->setCheckable(true);
        action->setChecked(!entry.hidden);
      }
    });
  }

  void addLearnMenu(QMenu* menu) {
    int number = 0;
    for (const Lesson& lesson : bundledLessons()) {
      const QString keys = ++number < 10 ? QString("Alt+%1").arg(number) : "";
      add(menu, literal(lesson.title), keys, [this, lesson] { window_.beginLesson(lesson); });
    }
    firstLesson_ = menu->actions().front();
    menu->addSeparator();
    add(menu, "&Flip a Bit in a Factorisation…", "",
        [this] { (new BitFlipDialog(bench(), getTheme(window_.dark()), &window_))->show(); });
    add(menu, "&Open a Lesson…", "", [this] { askToOpen(window_); });
    menu->addSeparator();
    add(
        menu, "&Replay This Run", "Ctrl+Shift+R",
        [this] {
          stage().keepPreviousRun(false);
          bench().replay(window_.preferences().replaySpeed);
        },
        hasRun_);
    QMenu* speeds = menu->addMenu("Replay &Speed");
    for (const double speed : {0.05, 0.1, 0.25, 1.0, 4.0, 16.0, 64.0}) {
      QAction* action = add(speeds, QString("%1×").arg(speed), "",
                            [this, speed] { window_.preferences().replaySpeed = speed; });
      action->setCheckable(true);
      connect(speeds, &QMenu::aboutToShow, this, [this, action, speed] {
        action->setChecked(window_.preferences().replaySpeed == speed);
      });
    }
    const Test presenting = [this] { return window_.presenting(); };
    add(
        menu, "&Presenter Mode", "F11; F5",
        [this] { window_.setPresenting(!window_.presenting()); }, {}, presenting);
    add(
        nullptr, "Leave Presenter Mode", "Esc", [this] { window_.setPresenting(false); },
        presenting);
  }

  MainWindow& window_;
  std::vector<Command> commands_;
  const Test hasRun_ = [this] { return runList().shown() != nullptr && stage().showsRun(); };
  const Test hasPlan_ = [this] { return window_.planPanel().plan().has_value(); };
  const Test hasChart_ = [this] { return !stage().chart().page().panels.empty(); };
  QPushButton* measure_ = nullptr;
  QAction* run_ = nullptr;
  QAction* recording_ = nullptr;
  QAction* advice_ = nullptr;
  QAction* firstLesson_ = nullptr;
  QAction* pin_ = nullptr;
  QAction* sweep_ = nullptr;
  QAction* refinementAction_ = nullptr;
  QAction* logX_ = nullptr;
  QAction* logY_ = nullptr;
  QAction* back_ = nullptr;
  QAction* fit_ = nullptr;
  QAction* export_ = nullptr;
};

}  // namespace

void addMenus(MainWindow& window) { new Menus(window); }

}  // namespace breakeven::gui
