#pragma once

#include <QStringList>
#include <filesystem>

#include "core/model/run.hpp"

namespace breakeven::gui {

/// Whether `path` is a bundled Qt resource.
bool isBundled(const QString& path);
std::filesystem::path toPath(const QString& path);
/// Reads a file or a resource. Throws InputError.
std::string readText(const QString& path, std::int64_t maxBytes);
Run readRunFile(const QString& path);
struct NamedRun {
  QString name;
  Run run;
  std::filesystem::path file;  ///< Set only for a run file that can be appended to.
};
/// Loads run files and GPU-BLOB files or directories, and names each run. Returns at least one.
std::vector<NamedRun> readRuns(const QStringList& paths);

}  // namespace breakeven::gui
