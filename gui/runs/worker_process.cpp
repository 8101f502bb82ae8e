#include "gui/runs/worker_process.hpp"

#include <QDeadlineTimer>
#include <QFileInfo>
#include <QProcess>

#include "core/io/run_file.hpp"
#include "core/model/error.hpp"
#include "core/util/limits.hpp"

namespace breakeven::gui {
namespace {

constexpr int pollMilliseconds = 20;
constexpr int busyPollMilliseconds = 2;
constexpr int graceMilliseconds = 1500;
constexpr int maxBytesOfStderr = 400;
constexpr int keptStderrBytes = 8192;

std::optional<QProcessEnvironment> keptEnvironment;

class WorkerProcess {
 public:
  WorkerProcess(const std::function<void(RunHeader)>& begin, const EventSink& sink)
      : begin_(begin), sink_(sink) {}

  void serve(const WorkerCommandLine& command, const WorkerRequest& request,
             const RunControl& runControl) {
    seconds_ = request.run ? request.run->seconds() : 0;
    startProgram(process_, command.words);
    send(serialize_request(request));
    while (listen() && !ended_ && !runControl.stopped()) {
      passOnPause(runControl);
      if (command.sharesCores) passOnBusy(runControl);
    }
    if (busy_) send(idle_line);
    dismiss();
    if (ended_ || (runControl.stopped() && !begun_)) return;
    if (runControl.stopped()) return sink_(RunEnd{Outcome::interrupted, seconds_});
    // The launcher's stderr may contain a host name, so it is not stored in the run.
    if (begun_) sink_(RunEnd{Outcome::failed, seconds_, "the measuring process was cut off"});
    const std::string why = protocolError_.empty()
                                ? formatProcessFailure(process_, stderrTail_).toStdString()
                                : protocolError_;
    throw MeasurementError(begun_ ? "The run was cut off, and keeps what had arrived. " + why
                                  : why);
  }

 private:
  void send(std::string_view line) { process_.write(QByteArray::fromStdString(std::string(line))); }

  /// Processes the output of one poll interval. Returns whether more may follow.
  bool listen() {
    process_.waitForFinished(busy_ ? busyPollMilliseconds : pollMilliseconds);
    stderrTail_ = (stderrTail_ + process_.readAllStandardError()).right(keptStderrBytes);
    while (protocolError_.empty() && process_.canReadLine()) {
      try {
        take(process_.readLine().toStdString());
      } catch (const InputError& error) {
        protocolError_ =
            std::string("The measuring process sent a line that cannot be used: ") + error.what();
      }
    }
    if (process_.bytesAvailable() > limits::file_bytes)
      protocolError_ = "The measuring process sent a line without end.";
    return protocolError_.empty() && process_.state() != QProcess::NotRunning;
  }

  /// Skips the banners of login shells and schedulers, which may lack a final line feed.
  void take(std::string_view line) {
    if (!begun_) {
      const std::size_t start = line.find(R"({"format":"breakeven-run")");
      if (start == std::string_view::npos) return;
      begin_(parse_header(line.substr(start)));
      begun_ = true;
    } else if (line.starts_with('{') && !ended_) {
      const Event event = parse_event(line);
      sink_(event);
      if (const auto* measurement = std::get_if<Measurement>(&event)) seconds_ = measurement->at;
      ended_ = std::holds_alternative<RunEnd>(event);
    }
  }

  void passOnPause(const RunControl& runControl) {
    const bool paused = runControl.paused();
    if (paused != std::exchange(paused_, paused)) send(paused ? pause_line : continue_line);
  }

  /// EventPublisher sets the busy flag before it triggers a paint, so `busy_line` precedes the
  /// paint.
  void passOnBusy(const RunControl& runControl) {
    const auto total = runControl.busy_time();
    const bool busy = total != std::exchange(busyTime_, total);
    if (busy != std::exchange(busy_, busy)) send(busy ? busy_line : idle_line);
  }

  /// EOF on stdin is the only stop request that every launcher forwards.
  void dismiss() {
    process_.closeWriteChannel();
    for (const auto insist : {&QProcess::terminate, &QProcess::kill}) {
      const QDeadlineTimer grace(graceMilliseconds);
      while (listen() && !grace.hasExpired()) continue;
      if (process_.state() == QProcess::NotRunning) return;
      (process_.*insist)();
    }
    process_.waitForFinished(graceMilliseconds);
  }

  const std::function<void(RunHeader)>& begin_;
  const EventSink& sink_;
  QProcess process_;
  QByteArray stderrTail_;
  std::string protocolError_;
  double seconds_ = 0;
  std::chrono::duration<double> busyTime_{};
  bool busy_ = false;
  bool paused_ = false;
  bool begun_ = false;
  bool ended_ = false;
};

}  // namespace

void keepEnvironmentForChildren() { keptEnvironment = QProcessEnvironment::systemEnvironment(); }

void startProgram(QProcess& process, const QStringList& words) {
  QProcessEnvironment environment =
      keptEnvironment.value_or(QProcessEnvironment::systemEnvironment());
  // `env NAME=VALUE... PROGRAM` is applied here, so that errors name PROGRAM.
  qsizetype first = 0;
  if (words.size() > 2 && words.front() == "env" && words[1].contains(u'=')) {
    for (first = 1; first + 1 < words.size() && words[first].contains(u'='); ++first)
      environment.insert(words[first].section(u'=', 0, 0), words[first].section(u'=', 1));
  }
  process.setProcessEnvironment(environment);
  process.start(words[first], words.mid(first + 1));
}

QString formatProcessFailure(const QProcess& process, const QByteArray& stderrTail) {
  const QString program = QFileInfo(process.program()).fileName();
  if (process.error() == QProcess::FailedToStart) {
    return QString("Cannot start %1 (%2).").arg(process.program(), process.errorString());
  }
  const QString how = process.exitStatus() == QProcess::CrashExit
                          ? "was killed"
                          : QString("ended with status %1").arg(process.exitCode());
  // Prefer the failed rank's message to the launcher's failure report, which follows it.
  QByteArray message = stderrTail.right(maxBytesOfStderr);
  if (const qsizetype start = ("\n" + stderrTail).lastIndexOf("\nbreakeven: ");
      start >= 0 && (program == "mpirun" || stderrTail.contains("\n-----")))
    message = stderrTail.mid(start, maxBytesOfStderr).split('\n').front();
  const QString words = QString::fromUtf8(message).simplified();
  return QString("%1 %2%3").arg(program, how, words.isEmpty() ? "." : ": " + words);
}

void streamFrom(const WorkerCommandLine& command, const WorkerRequest& request,
                const RunControl& runControl, const std::function<void(RunHeader)>& begin,
                const EventSink& sink) {
  WorkerProcess(begin, sink).serve(command, request, runControl);
}

}  // namespace breakeven::gui
