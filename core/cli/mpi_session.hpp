#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "core/cli/commands.hpp"
#include "core/cli/console.hpp"
#include "core/cluster/communicator.hpp"
#include "core/cluster/watchdog.hpp"
#include "core/io/run_file.hpp"

namespace breakeven::cli {

/// The flags that `comm` and `survey` share.
struct JobFlags {
  std::string output;
  std::string timeout = "120";
  ReportOptions style;
  bool stream = false;  ///< Writes events to stdout in the protocol of `breakeven stream`.

  void declare(CLI::App& app);
};

/// This process as one rank of an MPI job. Rank 0 holds the results, and saves and prints them even
/// if the job aborts.
class MpiSession {
 public:
  /// Must be constructed before any other thread. Throws InputError.
  explicit MpiSession(const JobFlags& flags);
  ~MpiSession();

  /// Throws MeasurementError if MPI is unavailable.
  Communicator& join(ThreadLevel thread_level, bool uses_openmp);
  const std::shared_ptr<RunControl>& run_control() const { return run_control_; }
  Watchdog& watchdog() { return watchdog_; }

  /// For rank 0. Calls `measure`, which must call `begin` and then `add`. Calls `dismiss`
  /// afterwards, even if `measure` throws.
  ExitCode lead(const std::function<void()>& measure, void (*dismiss)(Communicator&));
  /// If `is_new` is false, the output already has the events of `run`, so they are not written
  /// again.
  void begin(const Run& run, bool is_new = true);
  void add(const Event& event);

 private:
  /// Prints the run once. A non-empty `failure` first ends it as failed.
  void conclude(const std::string& failure);
  [[noreturn]] void abort_job(const std::string& reason);

  const JobFlags& flags_;
  const std::shared_ptr<RunControl> run_control_ = std::make_shared<RunControl>();
  const SignalHandler stop_on_signal_{*run_control_};
  /// Guards the members below against the watchdog's thread.
  std::recursive_mutex mutex_;
  std::optional<Run> run_;
  std::optional<RunWriter> writer_;
  std::optional<ProgressLine> progress_;
  bool concluded_ = false;
  std::string name_;
  Watchdog watchdog_;
  std::unique_ptr<Communicator> job_;
};

}  // namespace breakeven::cli
