#pragma once

#include <QObject>
#include <memory>
#include <optional>

#include "gui/runs/measurement_task.hpp"
#include "gui/runs/run_files.hpp"
#include "gui/runs/run_list.hpp"
#include "gui/runs/task_queues.hpp"

namespace breakeven::gui {

/// Runs one EventSource at a time in the background and adds its run to the RunList. Only the
/// destructor blocks on another thread.
class RunController : public QObject {
  Q_OBJECT

 public:
  /// Measured runs are written incrementally to `autosaveDirectory`.
  RunController(BenchmarkRunner& runner, QString autosaveDirectory);
  ~RunController() override;

  /// Initializes CUDA, or loads the default recording if there is no GPU, so that the first run
  /// starts without delay.
  void warmUp();

  const LaunchConfig& launchConfig() const { return launchConfig_; }
  /// Stops the current job if `launchConfig` differs from the current one.
  void setLaunchConfig(const LaunchConfig& launchConfig);

  /// This and the following functions stop the current job. `plan` is measured once per library of
  /// the LaunchConfig.
  void measure(const Plan& plan);
  /// Like `measure`, but discards the current run if it lasted less than `secondsWorthKeeping`.
  void remeasure(const Plan& plan);
  /// Measures with the displayed run's library, without changing the displayed run.
  void measureInBackground(const Plan& plan);
  void measureRest();
  /// Opens a run file and measures its remaining points.
  void resume(const QString& path);
  void measureRefinementRange(const RefinementRange& refinementRange);
  void replay(double speed);
  /// Replays the subset of `recording` that `plan` selects.
  void playExcerpt(const QString& recording, const Plan& plan, const QString& name);

  void stop();
  /// Stops at shutdown and keeps the recovery marker, so that the next start offers to resume.
  void interrupt();
  void setPaused(bool paused);

  /// Measurement pauses during file I/O. Of several runs, all but the last are pinned.
  void open(const QStringList& paths, const Callback& then = {});
  /// Opens the bundled recording with the highest coverage of `plan`.
  void openRecordingOf(const Plan& plan);
  void save(const QString& path);
  /// Runs `work` in the background, then the callback that it returns on the GUI thread.
  void runInBackground(std::function<Callback()> work);

  /// Runs `work` on the calling thread with measurement paused.
  void runWhilePaused(const Callback& work);

  const QString& autosaveDirectory() const { return autosaveDirectory_; }
  RecordingLibrary& recordings() { return recordings_; }
  RunList& runList() { return runList_; }
  const BlasLibrary& blas() const { return resources_.runner.blas(); }
  const std::optional<MachineInfo>& machine() const { return machine_; }
  bool running() const { return job_ != nullptr; }
  bool isMeasuring(const RunListEntry& run) const;
  bool paused() const { return paused_; }
  bool idle() const { return !running() && backgroundTaskCount_ == 0; }
  const Progress& progress() const { return progress_; }
  /// Only a run measured by this GUI instance can be extended: others have another date or machine.
  bool canExtend() const;
  /// An incomplete run file can be resumed too; its configuration is verified on resuming.
  bool canResume() const;

 signals:
  void stateChanged();
  void machineKnown();
  void launchConfigChanged();
  /// The job completed or was stopped. `run` is null if it never started.
  void finished(const breakeven::gui::RunSnapshotPtr& run);
  void errorOccurred(const QString& message);
  void opened(const QStringList& paths);
  void saved(const QString& path);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Job;

  void start(RunListEntry run, EventSource source, bool isNew);
  void measureWith(const Plan& plan, QStringList libraries, int runNumber);
  /// The LaunchConfig's libraries that were still pending when `resumed` was interrupted.
  QStringList findUnmeasuredLibraries(const RunListEntry& resumed) const;
  void receive(const std::shared_ptr<Job>& job, const RunUpdate& update);
  void applyPause();

  const QString autosaveDirectory_;
  RecordingLibrary recordings_;
  LocalResources resources_;
  LaunchConfig launchConfig_;
  RunList runList_{[this](std::shared_ptr<RunDocument> record) {
    backgroundThread_.post([last = std::move(record)] {});
  }};
  std::optional<MachineInfo> machine_;
  std::shared_ptr<Job> job_;
  Progress progress_;
  bool paused_ = false;
  int backgroundTaskCount_ = 0;
  int measured_ = 0;

  // Declared last, so that the threads are joined before the members they use are destroyed.
  GuiThreadQueue guiThreadQueue_;
  WorkerThread backgroundThread_;
  WorkerThread jobThread_;
};

}  // namespace breakeven::gui
