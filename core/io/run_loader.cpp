#include "core/io/run_loader.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "core/io/data_format.hpp"
#include "core/io/gpu_blob/import.hpp"
#include "core/io/run_file.hpp"
#include "core/model/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/parallel_for.hpp"

namespace breakeven {
namespace {

namespace fs = std::filesystem;
using gpu_blob::ImportedRows;

/// Neither member is set if the file has another format.
struct ParsedFile {
  std::optional<gpu_blob::Table> table;
  std::optional<Run> run;
};

ParsedFile parse_file(const fs::path& path) {
  const std::string text = read_file(path, limits::file_bytes);
  try {
    const DataFormat format = detect_data_format(text);
    if (format == DataFormat::gpu_blob)
      return {.table = gpu_blob::parse_table(text, path.filename().string())};
    if (format == DataFormat::run || path.extension() == ".jsonl") return {.run = parse_run(text)};
    return {};
  } catch (const InputError& error) {
    throw InputError(std::format("{}: {}", path.string(), error.what()));
  }
}

class RunLoader {
 public:
  void open(const fs::path& path) {
    const std::size_t before = files_read_;
    if (fs::is_directory(path, unreadable_)) {
      open_directory(path);
      // Search the subdirectories: a CPU job and a GPU job usually write sibling directories.
      if (files_read_ == before) {
        for (const fs::path& entry : entries_of(path)) open_directory(entry);
      }
      if (files_read_ == before)
        throw InputError(
            std::format("{} holds no run file and no CSV file of GPU-BLOB", path.string()));
    } else {
      ImportedRows batch;
      if (!take(parse_file(path), path, batch)) {
        throw InputError(std::format(
            "{} is not a Breakeven run file, nor UTF-8 text with GPU-BLOB's heading: {}",
            path.string(), gpu_blob::heading.substr(0, gpu_blob::heading.size() - 1)));
      }
      keep(std::move(batch), path.parent_path(), path);
    }
    ++argument_;
  }

  std::vector<LoadedRun> finish() {
    // Merge jobs with equal iteration counts first, regardless of the argument order.
    merge_batches(true);
    merge_batches(false);
    if (!batches_.empty()) batches_.front().batch.merge({.notes = orphaned_notes_});
    for (const auto& [argument, source, batch] : batches_)
      runs_.push_back({argument, source, gpu_blob::run_from(batch)});
    if (runs_.empty())
      throw InputError("the files hold no measurements" +
                       (orphaned_notes_.empty() ? "" : ". " + orphaned_notes_.front()));
    std::ranges::stable_sort(runs_, {}, &LoadedRun::argument);
    return std::move(runs_);
  }

 private:
  struct LoadedRows {
    std::size_t argument = 0;
    fs::path source;
    ImportedRows batch;
  };

  std::vector<fs::path> entries_of(const fs::path& directory) {
    std::vector<fs::path> entries(fs::directory_iterator(directory, unreadable_), {});
    std::erase_if(entries,
                  [](const fs::path& entry) { return entry.filename().string().starts_with('.'); });
    std::ranges::sort(entries);
    return entries;
  }

  void open_directory(const fs::path& directory) {
    std::vector<fs::path> files = entries_of(directory);
    std::erase_if(files, [](const fs::path& file) {
      const std::string extension = trim_and_lowercase(file.extension().string());
      return extension != ".jsonl" && extension != ".csv" && extension != ".tsv";
    });
    std::vector<ParsedFile> contents(files.size());
    parallel_for_each_index(files.size(),
                            [&](std::size_t at) { contents[at] = parse_file(files[at]); });
    ImportedRows batch;
    for (std::size_t at = 0; at < files.size(); ++at) {
      if (!take(std::move(contents[at]), files[at], batch))
        batch.notes.push_back(std::format("{} was left out: it does not have GPU-BLOB's heading",
                                          files[at].filename().string()));
    }
    keep(std::move(batch), directory, directory);
  }

  /// Returns false if the file is neither a run file nor a GPU-BLOB file.
  bool take(ParsedFile contents, const fs::path& file, ImportedRows& batch) {
    if (contents.table) {
      batch.merge(
          {.rows = std::move(contents.table->rows), .notes = std::move(contents.table->notes)});
    } else if (contents.run) {
      runs_.push_back({argument_, file, std::move(*contents.run)});
    } else {
      return false;
    }
    ++files_read_;
    return true;
  }

  void keep(ImportedRows batch, const fs::path& directory, const fs::path& source) {
    if (batch.rows.empty()) {
      for (std::string& note : batch.notes) orphaned_notes_.push_back(std::move(note));
      return;
    }
    if (const fs::path file = directory / gpu_blob::provenance_file;
        fs::exists(file, unreadable_)) {
      const Run provenance = read_run(file);
      batch.source = provenance.header();
      batch.source->series.clear();
      // Release 0.1 wrote no outcome.
      if (provenance.end()) batch.outcome = provenance.end()->outcome;
    }
    batches_.push_back({argument_, source, std::move(batch)});
  }

  void merge_batches(bool requires_equal_iterations) {
    for (LoadedRows& next : std::exchange(batches_, {})) {
      const auto found = std::ranges::find_if(batches_, [&](const LoadedRows& kept) {
        return kept.batch.complements(next.batch) &&
               (!requires_equal_iterations ||
                kept.batch.get_iteration_counts() == next.batch.get_iteration_counts());
      });
      if (found == batches_.end()) {
        batches_.push_back(std::move(next));
      } else {
        found->batch.merge(next.batch);
      }
    }
  }

  std::vector<LoadedRun> runs_;
  std::vector<LoadedRows> batches_;
  std::vector<std::string> orphaned_notes_;  ///< From paths that had no rows.
  std::size_t argument_ = 0;
  std::size_t files_read_ = 0;
  /// Ignored: a directory that cannot be listed is treated as empty.
  std::error_code unreadable_;
};

}  // namespace

std::vector<LoadedRun> find_runs(std::span<const fs::path> paths) {
  RunLoader opener;
  for (const fs::path& path : paths) opener.open(path);
  std::vector<LoadedRun> runs = opener.finish();
  for (LoadedRun& found : runs) {
    if (std::ranges::count(runs, found.argument, &LoadedRun::argument) == 1)
      found.source = paths[found.argument];
  }
  return runs;
}

std::vector<Run> open_runs(std::span<const fs::path> paths) {
  std::vector<Run> runs;
  for (LoadedRun& found : find_runs(paths)) runs.push_back(std::move(found.run));
  return runs;
}

Run open_run(const fs::path& path) {
  std::vector<Run> runs = open_runs({&path, 1});
  if (runs.size() > 1)
    throw InputError(std::format("{} holds {} runs; name one of them", path.string(), runs.size()));
  return std::move(runs.front());
}

}  // namespace breakeven
