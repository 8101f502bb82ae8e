#include "gui/window/application.hpp"

#include <QApplication>
#include <QStandardPaths>
#include <algorithm>
#include <cstdio>
#include <format>

#include "core/model/error.hpp"
#include "core/report/format.hpp"
#include "core/util/strings.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/exports/encoders.hpp"
#include "gui/exports/figure_export.hpp"
#include "gui/panels/advice_form.hpp"
#include "gui/panels/advice_panel.hpp"
#include "gui/panels/plan_form.hpp"
#include "gui/panels/plan_panel.hpp"
#include "gui/panels/results_panel.hpp"
#include "gui/views/chart_builders.hpp"
#include "gui/views/display_units.hpp"
#include "gui/window/main_window.hpp"
#include "gui/window/quit_signal_handler.hpp"

namespace breakeven::gui {
namespace {

constexpr int interruptedStatus = 130;

QString autosaveDirectory() {
  return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/breakeven/runs";
}

void waitUntil(const std::function<bool()>& done) {
  while (!done()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

bool isCalled(const Problem& problem, const QString& text) {
  return qt(format_problem(problem)).contains(text, Qt::CaseInsensitive);
}

/// If `request` names no file, advice uses the calibration recording if that contains the problem,
/// and any other batch output uses the reference recording.
QStringList filesFor(const CommandLineOptions& request, RecordingLibrary& recordings) {
  if (!request.files.isEmpty()) return request.files;
  if (request.question) {
    const auto isAskedFor = [&](const Series& series) {
      return isCalled(series.problem, request.problem);
    };
    const bool calibrated =
        std::ranges::any_of(recordings.run(calibrationRecording).header().series, isAskedFor);
    return {calibrated ? calibrationRecording : bundledRecording};
  }
  return request.batch() && !request.run ? QStringList{bundledRecording} : QStringList();
}

void applyView(const CommandLineOptions& request, ResultsPanel& stage) {
  if (request.view != nullptr) stage.setView(*request.view);
  if (request.unit) stage.setUnits(inPlaceOfAll(request.unit));
  stage.changeViewport([&](Viewport& viewport) {
    viewport.logX &= !request.linearX;
    viewport.logY &= !request.linearY;
  });
}

std::size_t findProblemNamed(const QString& text, const RunSnapshot& run) {
  QStringList names;
  for (std::size_t problemIndex = 0; problemIndex < run.series_by_problem.size(); ++problemIndex) {
    names.append(qt(format_problem(run.problem(problemIndex))));
    if (isCalled(run.problem(problemIndex), text)) return problemIndex;
  }
  throw InputError(
      ("no problem is called '" + text + "'; the run has " + names.join("; ")).toStdString());
}

void applyFocus(const CommandLineOptions& request, ResultsPanel& stage) {
  Selection focus = stage.viewState().viewInput.focus;
  if (!focus) return;
  if (!request.problem.isEmpty())
    focus.problemIndex = findProblemNamed(request.problem, *focus.run);
  if (request.reuse > 0) {
    if (!std::ranges::contains(focus.run->reuses(focus.problemIndex), request.reuse)) {
      throw InputError("the run did not measure reuse " + std::to_string(request.reuse));
    }
    focus.reuse = request.reuse;
  }
  if (request.unit && !std::ranges::contains(listUnits(focus.problem()), *request.unit)) {
    throw InputError(std::format("the unit {} means nothing for {}", get_name(*request.unit),
                                 format_routine(focus.problem())));
  }
  if (const auto sizes = timelineSizes(focus);
      request.timelineSize > 0 && !std::ranges::contains(sizes, request.timelineSize)) {
    throw InputError(
        sizes.empty() ? "the run has no timeline"
                      : std::format("the run has timelines only at sizes {}", join(sizes, ", ")));
  }
  stage.setFocused(focus);
  if (request.view != nullptr) stage.setView(*request.view);
  stage.setSize(request.timelineSize);
}

void writeOutputs(const CommandLineOptions& request, MainWindow& window) {
  ViewState viewState = window.stage().viewState();
  if (!request.screenshot.isEmpty()) {
    // Twice, because a layout that changes posts more events.
    QCoreApplication::processEvents();
    QCoreApplication::processEvents();
    writeFile(request.screenshot, encodePng(window.grab().toImage()));
  }
  if ((request.picture + request.directory + request.report).isEmpty()) return;
  if (!viewState.viewInput.focus) throw InputError("there is no run to export");
  viewState = applyOverrides(viewState, request.overrides);
  const ProgressCallback goOn = [](double) { return true; };
  if (!request.picture.isEmpty()) exportView(viewState, request.paper, request.picture);
  if (!request.directory.isEmpty()) {
    exportAllCharts(viewState, request.paper, request.directory, request.format, goOn);
  }
  if (!request.report.isEmpty()) exportReport(viewState.viewInput, request.report, goOn);
}

bool hasFailed(const RunSnapshot& run) {
  return !run.complete() || std::ranges::any_of(run.traces, [&](const auto& trace) {
    return trace->times.failed > 0;
  });
}

void ask(const CommandLineOptions& request, MainWindow& window) {
  const Selection focus = window.stage().viewState().viewInput.focus;
  if (focus && !request.problem.isEmpty()) window.advicePanel().form().setRoutine(focus.problem());
  window.advicePanel().ask(*request.question);
}

/// Waits for the advice, and measures the query if `request.run`. Returns false if that run is
/// incomplete or fails verification.
bool computeAdvice(const CommandLineOptions& request, MainWindow& window,
                   const QStringList& errorMessages) {
  const auto idle = [&] { return window.bench().idle(); };
  ask(request, window);
  waitUntil(idle);
  if (request.run) window.advicePanel().measureCase();
  waitUntil(idle);
  if (!errorMessages.isEmpty()) throw MeasurementError(errorMessages.join(u'\n').toStdString());
  const auto adviceState = window.stage().viewState().viewInput.adviceState;
  if (!adviceState->trial && !adviceState->advice) throw InputError(adviceState->errorMessage);
  return !adviceState->trial || !hasFailed(*adviceState->trial);
}

/// Neither reads nor writes the user's preferences, so a command's output is reproducible.
int runBatch(BenchmarkRunner& runner, const CommandLineOptions& request) {
  RunController bench(runner, autosaveDirectory());
  MainWindow window(bench, {.dark = request.paper.dark});
  QStringList errorMessages;
  bool measures = request.run && !request.question;
  QObject::connect(&window, &MainWindow::errorOccurred,
                   [&](const QString& text) { errorMessages.append(text); });
  QObject::connect(&window, &MainWindow::planOpened, [&] { measures = true; });
  window.open(filesFor(request, bench.recordings()));
  applyView(request, window.stage());
  if (!request.screenshot.isEmpty()) {
    window.resize(request.pixels.value_or(QSize(1280, 720)));
    window.show();
    bench.warmUp();
    waitUntil([&] { return bench.machine() || !errorMessages.isEmpty(); });
  }
  waitUntil([&] { return bench.idle(); });
  if (!errorMessages.isEmpty()) throw InputError(errorMessages.join(u'\n').toStdString());

  bool failed = false;
  if (measures) {
    RunSnapshotPtr run;
    QObject::connect(&bench, &RunController::finished, &window,
                     [&](const RunSnapshotPtr& last) { run = last; });
    if (!window.planPanel().plan()) window.planPanel().form().plan();  // throws the InputError
    window.planPanel().run();
    waitUntil([&] { return bench.idle(); });
    if (!run) throw MeasurementError(errorMessages.join(u'\n').toStdString());
    for (const QString& errorMessage : errorMessages)
      std::fprintf(stderr, "breakeven-gui: %s\n", qUtf8Printable(errorMessage));
    failed = hasFailed(*run);
  }
  applyFocus(request, window.stage());
  if (request.question) failed |= !computeAdvice(request, window, errorMessages);
  waitUntil([&] { return bench.idle(); });
  writeOutputs(request, window);
  return failed ? 1 : 0;
}

int runWindow(BenchmarkRunner& runner, const CommandLineOptions& request) {
  RunController bench(runner, autosaveDirectory());
  bench.warmUp();  // on the job thread, while the widgets are constructed
  Preferences preferences = loadPreferences();
  preferences.dark = request.dark.value_or(preferences.dark);
  MainWindow window(bench, preferences);
  if (request.pixels) window.resize(*request.pixels);
  window.show();
  window.open(filesFor(request, bench.recordings()));
  applyView(request, window.stage());

  window.offerToResume();
  // Store immediately, since a killed run can be resumed only with its original LaunchConfig.
  QObject::connect(&bench, &RunController::launchConfigChanged, &window,
                   [&] { storePreferences(window.preferences()); });
  const QuitSignalHandler quitSignals([&] {
    bench.interrupt();
    QApplication::exit(interruptedStatus);
  });

  QObject untilOpened;
  const auto goOn = [&] {
    if (!bench.idle()) return;
    QObject::disconnect(&bench, nullptr, &untilOpened, nullptr);
    window.attempt([&] { applyFocus(request, window.stage()); });
    if (request.question) ask(request, window);
    if (request.run)
      request.question ? window.advicePanel().measureCase() : window.planPanel().run();
  };
  QObject::connect(&bench, &RunController::stateChanged, &untilOpened, goOn, Qt::QueuedConnection);
  goOn();
  const int status = QApplication::exec();
  storePreferences(window.preferences());
  return status;
}

}  // namespace

void printQtMessage(QtMsgType, const QMessageLogContext&, const QString& message) {
  if (!message.contains("This plugin does not support"))
    std::fprintf(stderr, "%s\n", qUtf8Printable(message));
}

int launch(BenchmarkRunner& runner, const CommandLineOptions& request) {
  return request.batch() ? runBatch(runner, request) : runWindow(runner, request);
}

}  // namespace breakeven::gui
