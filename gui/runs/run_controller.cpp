#include "gui/runs/run_controller.hpp"

#include <QAbstractEventDispatcher>
#include <QCoreApplication>

#include <QScopeGuard>

#include "core/workloads/comm/comm_benchmark.hpp"
#include "gui/runs/replay.hpp"

namespace breakeven::gui {
namespace {

constexpr double secondsWorthKeeping = 5;
constexpr double excerptSeconds = 1.2;

}  // namespace

struct RunController::Job {
  RunListEntry run;
  bool isNew = false;  ///< `run` is not in the RunList yet.
  bool extends = false;
  bool stale = false;
  std::atomic<bool> brokenOff = false;
  Callback next;  ///< Called after the job, unless it was stopped.
  RunControl runControl;
};

RunController::RunController(BenchmarkRunner& runner, QString autosaveDirectory)
    : autosaveDirectory_(std::move(autosaveDirectory)), resources_{runner, recordings_} {
  // The GUI thread counts as busy from any event until its loop is about to block. The dispatcher's
  // `awake` signal is unusable here: under GLib it is emitted after the events.
  QCoreApplication::instance()->installEventFilter(this);
  connect(QAbstractEventDispatcher::instance(), &QAbstractEventDispatcher::aboutToBlock, this,
          [this] {
            if (job_) job_->runControl.set_busy(false);
          });
}

RunController::~RunController() { interrupt(); }

bool RunController::eventFilter(QObject*, QEvent*) {
  if (job_) job_->runControl.set_busy(true);
  return false;
}

void RunController::warmUp() {
  jobThread_.post([this] {
    try {
      const MachineInfo machine = resources_.runner.machine();

      guiThreadQueue_.post([this, machine] {
        machine_ = machine;
        emit machineKnown();
      });
      if (!machine.gpu) recordings_.run(bundledRecording);
    } catch (const std::exception& error) {
      guiThreadQueue_.post(
          [this, what = std::string(error.what())] { emit errorOccurred(what.c_str()); });
    }
  });
}

void RunController::start(RunListEntry run, EventSource source, bool isNew) {
  if (job_) job_->runControl.stop();
  job_ = std::make_shared<Job>();
  job_->run = std::move(run);
  job_->isNew = isNew;
  job_->extends = !isNew;
  progress_ = {};
  setPaused(false);
  jobThread_.post([this, job = job_, record = job_->run.record, source = std::move(source)] {
    EventPublisher(*record, job->runControl, [&](RunUpdate update) {
      if (update.last) record->finishWriting(job->runControl.stopped() && !job->brokenOff);
      guiThreadQueue_.post([this, job, update = std::move(update)] { receive(job, update); });
    }).drain(source);
  });
}

void RunController::receive(const std::shared_ptr<Job>& job, const RunUpdate& update) {
  RunDocument* record = job->run.record.get();
  const bool current = job == job_;
  if (current && update.snapshot && std::exchange(job->isNew, false)) {
    job->run.snapshot = update.snapshot;
    runList_.add(job->run);
  } else if (update.snapshot) {
    runList_.update(record, update.snapshot);
  }
  if (update.last && job->stale && update.snapshot && !update.snapshot->complete()) {
    const RunListEntry* open = runList_.find(record);
    const std::optional<RunEnd>& end = update.snapshot->end;
    if ((open == nullptr || !open->pinned) && end && end->at < secondsWorthKeeping) {
      record->deleteAutosave();
      // Defer the removal: removing the displayed run would briefly show an older one.
      runList_.markTransient(record);
    }
  }
  if (!current) return;
  progress_ = update.progress;
  if (update.last) {
    job_.reset();
    paused_ = false;
    if (job->next && !job->runControl.stopped()) job->next();
  }
  if (!update.errorMessage.empty()) emit errorOccurred(QString::fromStdString(update.errorMessage));
  emit stateChanged();
  if (update.last) emit finished(update.snapshot);
}

void RunController::setLaunchConfig(const LaunchConfig& launchConfig) {
  if (launchConfig == launchConfig_) return;
  stop();
  launchConfig_ = launchConfig;
  emit launchConfigChanged();
}

void RunController::measure(const Plan& plan) {
  ++measured_;
  if (is_communication(plan)) return measureWith(plan, {}, measured_);
  measureWith(plan, plan.cpu ? launchConfig_.libraries : launchConfig_.libraries.mid(0, 1),
              measured_);
}

void RunController::measureWith(const Plan& plan, QStringList libraries, int runNumber) {
  const QString library = libraries.isEmpty() ? QString() : libraries.takeFirst();
  QString name = QString("Run %1").arg(runNumber);
  if (!library.isEmpty()) name += " with " + library;
  // Run names appear in exports, so omit the launcher, which may contain a user and host name.
  if (launchConfig_.remote()) name += " (remote)";
  start({.record = std::make_shared<RunDocument>(false, toPath(autosaveDirectory_)),
         .name = name,
         .batchId = runNumber},
        measuring(resources_, launchConfig_, library, plan), true);
  if (!libraries.isEmpty()) job_->next = [=, this] { measureWith(plan, libraries, runNumber); };
}

void RunController::measureInBackground(const Plan& plan) {
  const RunListEntry* shown = runList_.shown();
  const QString library = launchConfig_.libraryFor(
      shown != nullptr ? shown->snapshot->header->taken.machine.blas : BlasInfo());
  start({.record = std::make_shared<RunDocument>(false, toPath(autosaveDirectory_)),
         .name = QString("Run %1").arg(++measured_),
         .isBackground = true},
        measuring(resources_, launchConfig_, library, plan), true);
}

bool RunController::isMeasuring(const RunListEntry& run) const {
  return job_ && job_->run.record == run.record;
}

void RunController::remeasure(const Plan& plan) {
  if (job_ && !job_->extends) job_->stale = true;
  measure(plan);
}

bool RunController::canExtend() const {
  return runList_.shown() != nullptr && !runList_.shown()->record->fromFile();
}

bool RunController::canResume() const {
  const RunListEntry* shown = runList_.shown();
  return shown != nullptr && shown->record->canResume() && !shown->snapshot->complete();
}

void RunController::measureRest() {
  if (!canResume()) return;
  const RunListEntry resumed = *runList_.shown();
  start(resumed, continuing(resources_, launchConfig_, std::nullopt, true), false);
  if (const QStringList libraries = findUnmeasuredLibraries(resumed); !libraries.isEmpty()) {
    job_->next = [this, libraries, plan = resumed.snapshot->header->plan,
                  runNumber = resumed.batchId != 0 ? resumed.batchId : ++measured_] {
      measureWith(plan, libraries, runNumber);
    };
  }
}

QStringList RunController::findUnmeasuredLibraries(const RunListEntry& resumed) const {
  const RunHeader& header = *resumed.snapshot->header;
  if (!header.plan.cpu || is_communication(header.plan)) return {};
  const auto getLibrary = [this](const RunListEntry& run) {
    return launchConfig_.libraryFor(run.snapshot->header->taken.machine.blas);
  };
  QStringList libraries =
      launchConfig_.libraries.mid(launchConfig_.libraries.indexOf(getLibrary(resumed)) + 1);
  for (const RunListEntry& run : runList_.runs()) {
    if (run.batchId != 0 && run.batchId == resumed.batchId) libraries.removeAll(getLibrary(run));
  }
  return libraries;
}

void RunController::resume(const QString& path) {
  open({path}, [this] { measureRest(); });
}

void RunController::measureRefinementRange(const RefinementRange& refinementRange) {
  if (canExtend())
    return start(*runList_.shown(),
                 continuing(resources_, launchConfig_, refinementRange, canResume()), false);
  emit errorOccurred("A recorded run cannot be extended with figures from today. Press Run first.");
}

void RunController::replay(double speed) {
  const RunListEntry* shown = runList_.shown();
  if (shown == nullptr) return;
  // Replaying a replay restarts the original run, not the part replayed so far.
  const std::shared_ptr<RunDocument> original = shown->original ? shown->original : shown->record;
  const QString name = shown->original ? shown->name : "Replay of " + shown->name;
  start({std::make_shared<RunDocument>(true), name, true, original},
        replaying([original] { return original->copy(); }, speed), true);
}

void RunController::playExcerpt(const QString& recording, const Plan& plan, const QString& name) {
  const auto load = [this, recording, plan] {
    return makeExcerpt(*recordings_.any(recording), plan, excerptSeconds);
  };
  start({std::make_shared<RunDocument>(true), name, true}, replaying(load, 1), true);
}

void RunController::stop() {
  if (job_) job_->runControl.stop();
}

void RunController::interrupt() {
  if (job_ && !job_->runControl.stopped()) job_->brokenOff = true;
  stop();
}

void RunController::setPaused(bool paused) {
  paused_ = paused && running();
  applyPause();
}

void RunController::applyPause() {
  if (job_) job_->runControl.set_paused(paused_ || backgroundTaskCount_ > 0);
  emit stateChanged();
}

void RunController::runWhilePaused(const Callback& work) {
  ++backgroundTaskCount_;
  applyPause();
  const auto release = qScopeGuard([this] {
    --backgroundTaskCount_;
    applyPause();
  });
  work();
}

void RunController::runInBackground(std::function<Callback()> work) {
  ++backgroundTaskCount_;
  applyPause();
  backgroundThread_.post([this, work = std::move(work)] {
    Callback then;
    try {
      then = work();
    } catch (const std::exception& error) {
      then = [this, what = std::string(error.what())] { emit errorOccurred(what.c_str()); };
    }
    guiThreadQueue_.post([this, then = std::move(then)] {
      --backgroundTaskCount_;
      applyPause();
      then();
    });
  });
}

void RunController::open(const QStringList& paths, const Callback& then) {
  runInBackground([this, paths, then]() -> Callback {
    std::vector<RunListEntry> runs;
    for (auto& [name, run, file] : readRuns(paths)) {
      const auto record = std::make_shared<RunDocument>(true, toPath(autosaveDirectory_));
      record->adopt(std::move(run), std::move(file));
      runs.push_back(
          {.record = record, .name = name, .snapshot = record->snapshot(), .pinned = true});
    }
    runs.back().pinned = false;
    return [this, paths, then, runs = std::move(runs)] {
      for (const RunListEntry& run : runs) runList_.add(run);
      emit opened(paths);
      if (then) then();
    };
  });
}

void RunController::openRecordingOf(const Plan& plan) {
  runInBackground([this, plan]() -> Callback {
    return [this, path = recordings_.pathCovering(plan)] { open({path}); };
  });
}

void RunController::save(const QString& path) {
  if (runList_.shown() == nullptr) return;
  runInBackground([this, path, record = runList_.shown()->record]() -> Callback {
    replace_file(toPath(path), serialize_run(record->copy()));
    record->markSaved();
    return [this, path] { emit saved(path); };
  });
}

}  // namespace breakeven::gui
