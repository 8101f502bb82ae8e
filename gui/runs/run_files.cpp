#include "gui/runs/run_files.hpp"

#include <QDir>
#include <QResource>
#include <map>

#include "core/host/file_io.hpp"
#include "core/io/run_file.hpp"
#include "core/io/run_loader.hpp"
#include "core/model/error.hpp"
#include "core/util/limits.hpp"

namespace breakeven::gui {

namespace {

QFileInfo entryAt(const QString& path) {
  return QFileInfo(QDir::cleanPath(QFileInfo(path).absoluteFilePath()));
}

QString shortName(const QString& path) {
  const QFileInfo entry = entryAt(path);
  return entry.isDir() ? entry.fileName() : entry.completeBaseName();
}

}  // namespace

bool isBundled(const QString& path) { return path.startsWith(":/"); }

std::filesystem::path toPath(const QString& path) { return QFile::encodeName(path).toStdString(); }

std::string readText(const QString& path, std::int64_t maxBytes) {
  if (!isBundled(path)) return read_file(toPath(path), maxBytes);
  const QResource resource(path);
  if (!resource.isValid()) throw InputError("this build does not hold " + path.toStdString());
  return resource.uncompressedData().toStdString();
}

Run readRunFile(const QString& path) {
  if (!isBundled(path)) return open_run(toPath(path));
  return parse_run(readText(path, limits::file_bytes));
}

std::vector<NamedRun> readRuns(const QStringList& paths) {
  std::multimap<qsizetype, NamedRun> byIndex;  // Each `name` is initially the run's path.
  // Several GPU-BLOB files and directories can form one run, so they are loaded together.
  std::vector<std::filesystem::path> importedPaths;
  std::vector<qsizetype> indices;
  for (qsizetype index = 0; index < paths.size(); ++index) {
    const QString& path = paths[index];
    if (path.endsWith(".jsonl") || path.endsWith(".json")) {
      NamedRun& added = byIndex.emplace(index, NamedRun{path, readRunFile(path)})->second;
      if (!isBundled(path)) added.file = std::filesystem::absolute(toPath(path));
    } else {
      importedPaths.push_back(toPath(path));
      indices.push_back(index);
    }
  }
  for (LoadedRun& found :
       importedPaths.empty() ? std::vector<LoadedRun>{} : find_runs(importedPaths)) {
    byIndex.emplace(indices[found.argument],
                    NamedRun{QFile::decodeName(found.source.c_str()), std::move(found.run)});
  }
  QStringList names;
  for (const auto& [index, run] : byIndex) names.append(shortName(run.name));
  std::vector<NamedRun> named;
  for (auto& [index, run] : byIndex) {
    // All GPU-BLOB output directories have the same name, so prefix duplicates with their parent.
    const QString name = shortName(run.name);
    run.name = names.count(name) == 1 ? name : entryAt(run.name).dir().dirName() + u'/' + name;
    named.push_back(std::move(run));
  }
  return named;
}

}  // namespace breakeven::gui
