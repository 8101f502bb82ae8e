#pragma once

#include <atomic>
#include <filesystem>
#include <mutex>
#include <optional>

#include "core/io/run_file.hpp"
#include "gui/views/run_snapshot.hpp"

namespace breakeven::gui {

/// A run with all its events, shared between the thread that extends it and those that copy it.
class RunDocument {
 public:
  /// If `autosaveDirectory` is not empty, the run is written incrementally to a new file in it.
  explicit RunDocument(bool fromFile, std::filesystem::path autosaveDirectory = {});

  /// Takes ownership of a loaded run. `file` is the file to append to, and may be empty.
  void adopt(Run run, std::filesystem::path file);
  /// Prepares to append to the run and its file. Throws InputError or MeasurementError.
  void reopenForAppend();
  /// Call when measurement ends. The run stays marked as aborted unless its file is complete or the
  /// user `stopped` it.
  void finishWriting(bool stopped);

  /// If writing fails, `begin` and `add` keep the run in memory and return an error message.
  std::optional<std::string> begin(Run run);
  std::optional<std::string> add(const Event& event);

  Run copy() const;
  /// Null before `begin`.
  RunSnapshotPtr snapshot();
  bool fromFile() const { return fromFile_; }
  bool canResume() const { return !fromFile_ || adoptedFile_; }
  /// Whether closing the GUI now would lose measurements.
  bool onlyInMemory() const;
  void markSaved();
  void deleteAutosave();

 private:
  template <class Write>
  std::optional<std::string> autosave(Write write);

  void markOwnFile(bool unfinished) const;

  std::atomic<bool> fromFile_;
  std::atomic<bool> adoptedFile_ = false;
  const std::filesystem::path directory_;
  mutable std::mutex mutex_;
  std::optional<Run> run_;
  RunSnapshotPtr snapshot_;
  std::filesystem::path file_;
  std::optional<RunWriter> writer_;
  std::atomic<bool> onlyInMemory_ = false;
};

}  // namespace breakeven::gui
