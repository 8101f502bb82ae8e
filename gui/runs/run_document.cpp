#include "gui/runs/run_document.hpp"

#include <unistd.h>

#include <algorithm>
#include <format>

#include "core/host/host_info.hpp"
#include "core/model/error.hpp"
#include "gui/runs/recovery_marker.hpp"

namespace breakeven::gui {
namespace {

std::string autosaveName(const RunHeader& header) {
  static std::atomic<int> count = 0;
  std::string started = header.taken.started;
  std::erase(started, ':');
  return std::format("{}-{}-{}-{}.jsonl", started, header.plan.workloads.front(), getpid(),
                     ++count);
}

}  // namespace

RunDocument::RunDocument(bool fromFile, std::filesystem::path autosaveDirectory)
    : fromFile_(fromFile), directory_(std::move(autosaveDirectory)) {}

template <class Write>
std::optional<std::string> RunDocument::autosave(Write write) {
  try {
    write();
    return std::nullopt;
  } catch (const std::runtime_error& error) {
    writer_.reset();
    onlyInMemory_ = true;
    return std::format("This run is not being kept on disk ({}). Use File > Save Run to keep it.",
                       error.what());
  }
}

std::optional<std::string> RunDocument::begin(Run run) {
  const std::scoped_lock lock(mutex_);
  run_ = std::move(run);
  if (directory_.empty()) return std::nullopt;
  return autosave([this] {
    std::filesystem::create_directories(directory_);
    const std::filesystem::path file = directory_ / autosaveName(run_->header());
    writer_.emplace(file, run_->header());
    file_ = file;
    markOwnFile(true);
  });
}

void RunDocument::adopt(Run run, std::filesystem::path file) {
  const std::scoped_lock lock(mutex_);
  run_ = std::move(run);
  file_ = std::move(file);
  adoptedFile_ = !file_.empty();
}

void RunDocument::reopenForAppend() {
  const std::scoped_lock lock(mutex_);
  if (fromFile_) {
    const Run onDisk = read_run(file_);
    if (onDisk.header() != run_->header() || onDisk.events() != run_->events())
      throw InputError(file_.string() + " has changed since it was opened; open it again");
    RunWriter writer(file_);
    const RunNote note{"Resumed at " + utc_now()};
    writer.write(note);
    run_->add(note);
    writer_.emplace(std::move(writer));
    fromFile_ = false;
  }
  if (writer_) markOwnFile(true);
}

void RunDocument::finishWriting(bool stopped) {
  const std::scoped_lock lock(mutex_);
  if (writer_ && (stopped || (run_->end() && run_->end()->outcome == Outcome::complete)))
    markOwnFile(false);
}

void RunDocument::markOwnFile(bool unfinished) const {
  std::error_code ignored;
  if (std::filesystem::equivalent(file_.parent_path(), directory_, ignored))
    markUnfinished(file_, unfinished);
}

std::optional<std::string> RunDocument::add(const Event& event) {
  const std::scoped_lock lock(mutex_);
  run_->add(event);
  if (writer_) return autosave([&] { writer_->write(event); });
  onlyInMemory_ = !directory_.empty();
  return std::nullopt;
}

Run RunDocument::copy() const {
  const std::scoped_lock lock(mutex_);
  return run_.value();
}

RunSnapshotPtr RunDocument::snapshot() {
  const std::scoped_lock lock(mutex_);
  if (run_) snapshot_ = makeSnapshot(*run_, fromFile_, snapshot_.get());
  return snapshot_;
}

bool RunDocument::onlyInMemory() const { return onlyInMemory_; }

void RunDocument::markSaved() { onlyInMemory_ = false; }

void RunDocument::deleteAutosave() {
  const std::scoped_lock lock(mutex_);
  writer_.reset();
  std::error_code ignored;
  markOwnFile(false);
  if (!file_.empty()) std::filesystem::remove(file_, ignored);
}

}  // namespace breakeven::gui
