#include "gui/window/file_actions.hpp"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMessageBox>
#include <QProgressBar>
#include <QProgressDialog>
#include <QTimer>
#include <atomic>

#include "core/io/plan_file.hpp"
#include "core/util/strings.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/exports/encoders.hpp"
#include "gui/exports/figure_export.hpp"
#include "gui/panels/plan_panel.hpp"
#include "gui/panels/results_panel.hpp"
#include "gui/window/main_window.hpp"

namespace breakeven::gui {
namespace {

/// Empty if the user cancels. The dialog asks before a file is replaced.
QString pathToSave(MainWindow& window, const QString& title, const QString& name,
                   const QString& suffix) {
  QFileDialog dialog(&window, title);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilter(QString("%1 files (*.%2)").arg(suffix.toUpper(), suffix));
  dialog.setDefaultSuffix(suffix);
  dialog.selectFile(name + u'.' + suffix);
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front() : QString();
}

/// Runs a multi-page export in the background, with a cancelable progress dialog.
void exportWithProgress(MainWindow& window, const QString& path,
                        const std::function<void(const ProgressCallback&)>& work) {
  struct State {
    std::atomic<double> done = 0;
    std::atomic<bool> cancelled = false;
    std::atomic<bool> ended = false;
  };
  const auto state = std::make_shared<State>();
  auto* dialog = new QProgressDialog("Exporting", "Cancel", 0, 100, &window);
  auto* bar = new QProgressBar(dialog);
  bar->setTextVisible(false);
  dialog->setBar(bar);
  dialog->setMinimumDuration(200);
  dialog->setValue(0);
  QObject::connect(dialog, &QProgressDialog::canceled, [state] { state->cancelled = true; });
  auto* watch = new QTimer(dialog);
  QObject::connect(watch, &QTimer::timeout, dialog, [dialog, state] {
    if (state->ended || state->cancelled) return dialog->deleteLater();
    dialog->setValue(static_cast<int>(100 * state->done));
  });
  watch->start(50);
  window.bench().runInBackground([&window, path, work, state]() -> Callback {
    const auto end = qScopeGuard([&] { state->ended = true; });
    work([&](double done) {
      state->done = done;
      return !state->cancelled;
    });
    return [&window, text = state->cancelled ? "Cancelled the export" : "Saved " + path] {
      window.announce(text);
    };
  });
}

/// The path of a directory that does not exist yet. Empty if the user cancels.
QString chooseNewDirectory(MainWindow& window, const QString& name) {
  const QString parent = QFileDialog::getExistingDirectory(&window, "Where to make the folder");
  if (parent.isEmpty()) return {};
  QString directory = parent + u'/' + name;
  for (int count = 2; QFileInfo::exists(directory); ++count) {
    directory = parent + u'/' + name + u'-' + QString::number(count);
  }
  return directory;
}

void askToWrite(MainWindow& window, const ExportResult& data, const ExportFormat& format) {
  const bool isFile = !format.ending.empty();
  const QString path = isFile
                           ? pathToSave(window, "Export the data", "breakeven", qt(format.ending))
                           : chooseNewDirectory(window, qt(format.name));
  if (path.isEmpty()) return;
  window.bench().runInBackground([&window, data, path, isFile]() -> Callback {
    write_export(data, toPath(path), isFile);
    return [&window, path, warnings = data.warnings] {
      window.announce("Saved " + path);
      if (!warnings.empty()) emit window.errorOccurred(qt(join(warnings, " ")));
    };
  });
}

void askToExportAll(MainWindow& window, const ViewState& viewState, const ExportSettings& choice) {
  const QString directory = chooseNewDirectory(window, "charts");
  if (directory.isEmpty()) return;
  exportWithProgress(window, directory, [=](const ProgressCallback& reportProgress) {
    exportAllCharts(viewState, choice.paper, directory, choice.format, reportProgress);
  });
}

void copyImage(MainWindow& window, const ViewState& viewState) {
  window.bench().runInBackground([&window, viewState,
                                  paper = window.preferences().exports.paper]() -> Callback {
    return [&window, image = renderImage(buildFirstExportPage(viewState, paper, false), paper)] {
      QGuiApplication::clipboard()->setImage(image);
      window.announce("Copied the picture");
    };
  });
}

}  // namespace

void askToOpen(MainWindow& window, const QString& directory) {
  window.open(QFileDialog::getOpenFileNames(
      &window, "Open", directory, "Runs, plans and lessons (*.jsonl *.json *.csv);;All files (*)"));
}

void askToOpenDirectory(MainWindow& window) {
  const QString directory =
      QFileDialog::getExistingDirectory(&window, "Open a folder of GPU-BLOB's files");
  if (!directory.isEmpty()) window.open({directory});
}

void askToSaveRun(MainWindow& window) {
  const QString path = pathToSave(window, "Save the run", "run", "jsonl");
  if (!path.isEmpty()) window.bench().save(path);
}

void askToSavePlan(MainWindow& window) {
  const QString path = pathToSave(window, "Save the plan", "plan", "json");
  if (path.isEmpty()) return;
  window.attempt([&] {
    writeFile(path, QByteArray::fromStdString(serialize_plan(window.planPanel().lastValidPlan())));
    window.noteRecent(path);
    window.announce("Saved " + path);
  });
}

void askToExport(MainWindow& window) {
  const ViewState viewState = window.stage().viewState();
  ExportDialog dialog(viewState, window.preferences().exports, &window);
  const int outcome = dialog.exec();
  if (outcome == ExportDialog::cancelled) return;
  const ExportSettings choice = window.preferences().exports = dialog.choice();
  if (outcome == ExportDialog::copy) return copyImage(window, viewState);
  if (outcome == ExportDialog::saveAll) return askToExportAll(window, viewState, choice);
  const QString path = pathToSave(window, "Export", makeFileName(viewState), choice.format);
  if (path.isEmpty()) return;
  window.bench().runInBackground([&window, viewState, choice, path]() -> Callback {
    exportView(viewState, choice.paper, path);
    return [&window, path] { window.announce("Saved " + path); };
  });
}

void askToExportData(MainWindow& window, const ExportFormat& format) {
  const std::shared_ptr<RunDocument> record = window.bench().runList().shown()->record;
  window.bench().runInBackground([&window, &format, record]() -> Callback {
    return [&window, &format, data = format.make(record->copy())] {
      askToWrite(window, data, format);
    };
  });
}

void askToExportReport(MainWindow& window) {
  const ViewInput viewInput = window.stage().viewState().viewInput;
  const QString path = pathToSave(window, "Export a report", "report", "pdf");
  if (path.isEmpty()) return;
  exportWithProgress(window, path, [=](const ProgressCallback& reportProgress) {
    exportReport(viewInput, path, reportProgress);
  });
}

void copyPicture(MainWindow& window) { copyImage(window, window.stage().viewState()); }

bool confirmLoss(MainWindow& window) {
  return QMessageBox::warning(&window, "Not saved",
                              "A run could not be kept on disk and has not been saved.",
                              QMessageBox::Discard | QMessageBox::Cancel,
                              QMessageBox::Cancel) == QMessageBox::Discard;
}

void showHelp(MainWindow& window) {
  QMessageBox box(&window);
  box.setWindowTitle("About Breakeven");
  box.setText(R"(<h3>Breakeven</h3>
<p>Finds the size from which offloading to the GPU pays, transfers included.</p>
<table cellspacing="5">
<tr><td><b>Point</b></td><td>Read the nearest measured point and its samples</td></tr>
<tr><td><b>Arrow keys</b></td><td>Step from point to point and curve to curve</td></tr>
<tr><td><b>Drag, wheel</b></td><td>Zoom</td></tr>
<tr><td><b>Right click</b></td><td>Previous zoom</td></tr>
<tr><td><b>Double click</b></td><td>Show everything</td></tr>
<tr><td><b>Shift and drag</b></td><td>Measure a range more finely</td></tr>
<tr><td><b>Click the legend&nbsp;&nbsp;</b></td><td>Hide or show a series</td></tr>
<tr><td><b>Alt+1 to Alt+9</b></td><td>Start a lesson</td></tr>
<tr><td><b>1 to 9</b></td><td>Pick a lesson's prediction</td></tr>
<tr><td><b>Page Down, Up</b></td><td>Step through a lesson</td></tr>
<tr><td><b>F11</b></td><td>Presenter mode</td></tr>
</table>
<p>Breakeven is under the MIT licence. This program uses Qt Charts (GPL 3.0)
and the typeface Inter (SIL Open Font License 1.1).</p>)");
  box.exec();
}

}  // namespace breakeven::gui
