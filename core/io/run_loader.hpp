#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "core/model/run.hpp"

namespace breakeven {

struct LoadedRun {
  std::size_t argument = 0;  ///< Index of the first path that contains the run.
  /// That path or, if it contains several runs, the file or directory within it.
  std::filesystem::path source;
  Run run;
};

/// Loads the runs in run files, GPU-BLOB's CSV files, and directories of either, in the order of
/// `paths`. The CSV files of a directory form one run. Directories or files with no series in
/// common, such as those of a CPU job and a GPU job, are merged into one run. Throws InputError.
std::vector<LoadedRun> find_runs(std::span<const std::filesystem::path> paths);
/// Like `find_runs`, without the source paths.
std::vector<Run> open_runs(std::span<const std::filesystem::path> paths);

/// Throws InputError unless `path` contains exactly one run.
Run open_run(const std::filesystem::path& path);

}  // namespace breakeven
