#include "gui/runs/recovery_marker.hpp"

#include <QDir>
#include <fstream>

#include "core/host/file_io.hpp"
#include "core/model/error.hpp"
#include "gui/runs/run_files.hpp"

namespace breakeven::gui {
namespace {

bool isFreeToWrite(const std::filesystem::path& run) {
  try {
    const AppendFile locked(run, AppendFile::Open::existing);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

void markUnfinished(const std::filesystem::path& run, bool unfinished) {
  const auto mark = run.parent_path() / ("." + run.filename().string() + ".unfinished");
  std::error_code ignored;
  if (unfinished) {
    const std::ofstream created(mark);
  } else {
    std::filesystem::remove(mark, ignored);
  }
}

std::optional<std::filesystem::path> findLatestAbortedRun(const std::filesystem::path& directory) {
  const QFileInfoList marks =
      QDir(directory).entryInfoList({".*.unfinished"}, QDir::Files | QDir::Hidden, QDir::Time);
  for (const QFileInfo& mark : marks) {
    std::filesystem::path run = directory / toPath(mark.completeBaseName().mid(1));
    if (QFileInfo(run).size() > 0 && isFreeToWrite(run)) return run;
  }
  return std::nullopt;
}

}  // namespace breakeven::gui
