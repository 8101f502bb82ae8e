#include "gui/runs/recording_library.hpp"

#include <QDir>

#include "core/analysis/statistics.hpp"
#include "core/planning/plan_expansion.hpp"
#include "core/util/limits.hpp"
#include "gui/runs/run_files.hpp"

namespace breakeven::gui {
namespace {

QString recordingPath(const QString& name) { return ":/runs/" + name + ".jsonl"; }

/// Reuse is interpolated, so a recorded reuse value on each side of the requested one suffices.
bool containsSeries(const RunHeader& recording, Series requested) {
  const std::optional<std::int64_t> reuse = requested.reuse;
  bool below = false;
  bool above = false;
  for (const Series& series : recording.series) {
    requested.reuse = series.reuse;
    if (series != requested) continue;
    below |= series.reuse <= reuse;
    above |= series.reuse >= reuse;
  }
  return below && above;
}

/// The fraction of `requested` that `held` covers, on a logarithmic scale.
double shareWithin(const SizeSpec& requested, const SizeSpec& held) {
  const std::int64_t low = std::max(requested.low, held.low);
  const std::int64_t high = std::min(requested.high, held.high);
  return low > high ? 0 : log_ratio(high + 1, low) / log_ratio(requested.high + 1, requested.low);
}

}  // namespace

QStringList recordingNames() {
  QStringList names;
  for (const QFileInfo& file : QDir(":/runs").entryInfoList(QDir::Files, QDir::Name))
    names.insert(file.filePath() == bundledRecording ? 0 : names.size(), file.completeBaseName());
  return names;
}

QString findRecording(const QString& name) {
  const QStringList names = recordingNames();
  std::vector<std::string> words;
  for (const QString& known : names) words.push_back(known.toStdString());
  const std::size_t index = choose("recording", name.toStdString(), {words.begin(), words.end()});
  return recordingPath(names[static_cast<qsizetype>(index)]);
}

double coverageOf(const RunHeader& recording, const Plan& plan) {
  double requested = 0;
  double held = 0;
  for (const Series& series : expand_series(plan, 1)) {
    if (!series.on_gpu()) continue;
    ++requested;
    if (containsSeries(recording, series)) ++held;
  }
  return requested == 0 ? 1 : held / requested * shareWithin(plan.sizes, recording.plan.sizes);
}

const Run& RecordingLibrary::run(const QString& path) {
  const std::scoped_lock lock(mutex_);
  if (!runs_.contains(path)) runs_.emplace(path, readRunFile(path));
  return runs_.at(path);
}

std::shared_ptr<const Run> RecordingLibrary::any(const QString& path) {
  if (!isBundled(path)) return std::make_shared<const Run>(readRunFile(path));
  return {std::shared_ptr<void>(), &run(path)};  // non-owning
}

const RunHeader& RecordingLibrary::headerOf(const QString& path) {
  const std::scoped_lock lock(mutex_);
  if (runs_.contains(path)) return runs_.at(path).header();
  if (!headers_.contains(path)) {
    const std::string text = readText(path, limits::file_bytes);
    headers_.emplace(path, parse_header(std::string_view(text).substr(0, text.find('\n'))));
  }
  return headers_.at(path);
}

QString RecordingLibrary::pathCovering(const Plan& plan) {
  QString best = bundledRecording;
  double maximum = 0;
  for (const QString& name : recordingNames()) {
    const double coverage = coverageOf(headerOf(recordingPath(name)), plan);
    if (coverage > maximum) best = recordingPath(name);
    maximum = std::max(maximum, coverage);
    if (maximum == 1) break;
  }
  return best;
}

const Run& RecordingLibrary::behind(const RunHeader& header) {
  // Try the best coverage first: recordings started in the same second have equal provenance.
  const Run& likeliest = covering(header.plan);
  if (likeliest.header().taken == header.recorded) return likeliest;
  for (const QString& name : recordingNames()) {
    if (headerOf(recordingPath(name)).taken == header.recorded) return run(recordingPath(name));
  }
  return likeliest;
}

}  // namespace breakeven::gui
