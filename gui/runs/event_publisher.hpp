#pragma once

#include <chrono>
#include <functional>

#include "core/measure/run_control.hpp"
#include "gui/runs/run_document.hpp"

namespace breakeven::gui {

/// The state of a run in progress, as sent to the GUI thread.
struct RunUpdate {
  RunSnapshotPtr snapshot;  ///< Null if the run never started.
  Progress progress;
  std::string errorMessage;
  bool last = false;
};

/// Receives an EventSource's events. Analyzes them on the source's thread, and therefore between
/// samples, and publishes rate-limited updates.
class EventPublisher {
 public:
  EventPublisher(RunDocument& record, RunControl& runControl,
                 std::function<void(RunUpdate)> publish);

  void begin(Run run);
  /// Replaces `begin` when resuming a run.
  void reopenForAppend() { record_.reopenForAppend(); }
  void add(const Event& event);
  /// Publishes `errorMessage` immediately.
  void warn(const std::string& errorMessage);
  /// A copy of the run with the events received so far.
  Run run() const { return record_.copy(); }
  RunControl& runControl() { return run_control_; }

  /// Runs `source` unless already stopped. Always publishes a final update, even if it throws.
  void drain(const std::function<void(EventPublisher&)>& source);

 private:
  using Clock = std::chrono::steady_clock;

  void note(const std::optional<std::string>& errorMessage);
  void publish();

  RunDocument& record_;
  RunControl& run_control_;
  std::function<void(RunUpdate)> publish_;
  RunUpdate pending_;
  Clock::time_point due_;
  Clock::time_point lastMeasurement_ = Clock::now();
  bool shownPoints_ = false;
};

/// Produces the events of one run on a background thread: the engine, a worker process or a replay.
using EventSource = std::function<void(EventPublisher&)>;

}  // namespace breakeven::gui
