#include "gui/runs/run_list.hpp"

#include "gui/runs/run_document.hpp"

namespace breakeven::gui {
namespace {

constexpr int maxUnpinned = 10;

}  // namespace

const RunListEntry* RunList::find(const RunDocument* record) const {
  for (const RunListEntry& run : runs_) {
    if (run.record.get() == record) return &run;
  }
  return nullptr;
}

std::vector<NamedSnapshot> RunList::baselines() const {
  std::vector<NamedSnapshot> baselines;
  for (const RunListEntry& run : runs_) {
    if (run.pinned && &run != shown()) baselines.push_back({run.name.toStdString(), run.snapshot});
  }
  return baselines;
}

bool RunList::isSibling(const RunListEntry& run) const {
  return run.batchId != 0 && shown() != nullptr && run.batchId == shown()->batchId &&
         &run != shown();
}

std::vector<RunSnapshotPtr> RunList::siblingRuns() const {
  std::vector<RunSnapshotPtr> siblingRuns;
  for (const RunListEntry& run : runs_) {
    if (isSibling(run)) siblingRuns.insert(siblingRuns.begin(), run.snapshot);
  }
  return siblingRuns;
}

const RunListEntry* RunList::counterpart() const {
  const auto claim = [this](const RunListEntry& run) {
    return std::tuple(&run != shown(), run.pinned, isSibling(run), &run > shown());
  };
  if (runs_.size() < 2) return nullptr;
  return &*std::ranges::max_element(
      runs_, [&](const auto& one, const auto& other) { return claim(one) < claim(other); });
}

void RunList::add(RunListEntry run) {
  const RunDocument* record = isSibling(run) || run.isBackground ? shown_ : run.record.get();
  runs_.insert(runs_.begin(), std::move(run));
  show(record);
}

void RunList::update(const RunDocument* record, RunSnapshotPtr snapshot) {
  for (RunListEntry& run : runs_) {
    if (run.record.get() != record) continue;
    run.snapshot = std::move(snapshot);
    if (run.pinned || record == shown_ || isSibling(run)) emit updated();
    return;
  }
}

void RunList::show(const RunDocument* record) {
  shown_ = record;
  int unpinned = 0;
  removeIf([&](const RunListEntry& run) {
    if (run.pinned || run.record.get() == shown_ || run.record->onlyInMemory()) return false;
    // A use count above 1 means that a job is still measuring the run.
    return run.isTransient || (++unpinned >= maxUnpinned && run.record.use_count() == 1);
  });
}

void RunList::pin(const RunDocument* record, bool pinned) {
  for (RunListEntry& run : runs_) {
    if (run.record.get() == record) run.pinned = pinned;
  }
  emit runsChanged();
}

void RunList::markTransient(const RunDocument* record) {
  for (RunListEntry& run : runs_) run.isTransient |= run.record.get() == record;
  show(shown_);
}

void RunList::remove(const RunDocument* record) {
  removeIf([&](const RunListEntry& run) { return run.record.get() == record; });
}

void RunList::removeIf(const std::function<bool(const RunListEntry&)>& leaves) {
  std::vector<std::shared_ptr<RunDocument>> gone;
  std::erase_if(runs_, [&](const RunListEntry& run) {
    if (!leaves(run)) return false;
    gone.push_back(run.record);
    return true;
  });
  if (shown() == nullptr) shown_ = runs_.empty() ? nullptr : runs_.front().record.get();
  emit runsChanged();
  for (std::shared_ptr<RunDocument>& record : gone) dispose_(std::move(record));
}

}  // namespace breakeven::gui
