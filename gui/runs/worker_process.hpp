#pragma once

#include <QStringList>

#include "core/io/worker_protocol.hpp"
#include "core/measure/run_control.hpp"

class QProcess;

namespace breakeven::gui {

/// Saves the current environment for all later child processes. BenchmarkRunner modifies it, and a
/// child would then report a different configuration than its parent.
void keepEnvironmentForChildren();
/// Starts a program without a shell. `words` are its name and arguments.
void startProgram(QProcess& process, const QStringList& words);
/// An error message for a `process` that exited without a result, with an excerpt of `stderrTail`.
QString formatProcessFailure(const QProcess& process, const QByteArray& stderrTail);

struct WorkerCommandLine {
  QStringList words;         ///< Ends in `breakeven stream` or a protocol-compatible command.
  bool sharesCores = false;  ///< If true, GUI painting would perturb its timings.
};

/// Runs `command`, sends it `request` and forwards its events to `sink` until it exits. After a
/// header, the last event is always a RunEnd. Throws MeasurementError if the worker exits early or
/// violates the protocol.
void streamFrom(const WorkerCommandLine& command, const WorkerRequest& request,
                const RunControl& runControl, const std::function<void(RunHeader)>& begin,
                const EventSink& sink);

}  // namespace breakeven::gui
