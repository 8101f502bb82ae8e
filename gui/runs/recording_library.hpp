#pragma once

#include <QStringList>
#include <map>
#include <memory>
#include <mutex>

#include "core/model/run.hpp"

namespace breakeven::gui {

/// The recording that covers the default plan; used when no other is specified.
inline const QString bundledRecording = QStringLiteral(":/runs/reference.jsonl");

/// The recording used for advice when no run is specified.
inline const QString calibrationRecording = QStringLiteral(":/runs/calibration.jsonl");

/// The names of the bundled recordings, the default first.
QStringList recordingNames();
/// The path of the bundled recording `name`. Throws an InputError that lists the valid names.
QString findRecording(const QString& name);

/// The fraction of the GPU series and sizes of `plan` that `recording` contains, from 0 to 1.
double coverageOf(const RunHeader& recording, const Plan& plan);

/// The bundled recordings. Each is loaded once, by the first thread that needs it. Every member can
/// throw InputError.
class RecordingLibrary {
 public:
  const Run& run(const QString& path);
  /// Like `run`, but also accepts the path of a user's file, which is not cached.
  std::shared_ptr<const Run> any(const QString& path);
  /// The path of the first recording with the highest coverage of `plan`.
  QString pathCovering(const Plan& plan);
  const Run& covering(const Plan& plan) { return run(pathCovering(plan)); }
  /// The recording that supplied the GPU series of the run with `header`.
  const Run& behind(const RunHeader& header);

 private:
  const RunHeader& headerOf(const QString& path);

  std::mutex mutex_;
  std::map<QString, Run> runs_;
  std::map<QString, RunHeader> headers_;
};

}  // namespace breakeven::gui
