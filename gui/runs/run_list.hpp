#pragma once

#include <QObject>
#include <QString>
#include <functional>
#include <memory>
#include <vector>

#include "gui/views/view_input.hpp"

namespace breakeven::gui {

class RunDocument;

struct RunListEntry {
  std::shared_ptr<RunDocument> record;
  QString name;
  bool isTransient = false;               ///< Removed when another run is displayed.
  std::shared_ptr<RunDocument> original;  ///< For a replay, the replayed run.
  RunSnapshotPtr snapshot;
  bool pinned = false;
  int batchId = 0;            ///< Shared by the runs of one Run command; else 0.
  bool isBackground = false;  ///< If true, `add` does not display it.
};

/// The open runs, newest first, and which one is displayed. Beyond `maxUnpinned`, unpinned runs
/// that are saved on disk are closed, oldest first.
class RunList : public QObject {
  Q_OBJECT

 public:
  /// `dispose` receives the last reference to each removed run, since freeing a large run is slow.
  explicit RunList(std::function<void(std::shared_ptr<RunDocument>)> dispose)
      : dispose_(std::move(dispose)) {}

  const std::vector<RunListEntry>& runs() const { return runs_; }
  /// The displayed run; null if there is none.
  const RunListEntry* shown() const { return find(shown_); }
  const RunListEntry* find(const RunDocument* record) const;
  /// The pinned runs other than the displayed one.
  std::vector<NamedSnapshot> baselines() const;

  /// The runs that differ from the displayed one only in their BLAS library, oldest first.
  std::vector<RunSnapshotPtr> siblingRuns() const;
  /// The run to compare the displayed one with: a pinned run, else a sibling run, else an adjacent
  /// one. Null if there is no other run.
  const RunListEntry* counterpart() const;

  /// Also displays `run`, unless it is a sibling run or `isBackground`.
  void add(RunListEntry run);
  void update(const RunDocument* record, RunSnapshotPtr snapshot);
  void show(const RunDocument* record);
  void pin(const RunDocument* record, bool pinned);
  /// Sets the run's `isTransient`.
  void markTransient(const RunDocument* record);
  void remove(const RunDocument* record);

 signals:
  /// A run was added, removed, displayed, pinned or unpinned.
  void runsChanged();
  /// The displayed run, a pinned run or a sibling run has a new snapshot.
  void updated();

 private:
  bool isSibling(const RunListEntry& run) const;
  void removeIf(const std::function<bool(const RunListEntry&)>& leaves);

  std::function<void(std::shared_ptr<RunDocument>)> dispose_;
  std::vector<RunListEntry> runs_;
  const RunDocument* shown_ = nullptr;
};

}  // namespace breakeven::gui
