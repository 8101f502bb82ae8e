#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace breakeven {

/// Lets other threads stop, pause or delay a run. All members are thread-safe.
class RunControl {
 public:
  void stop();
  void set_paused(bool paused);
  /// Signals that another thread of this process is using a core, as the GUI does while it paints.
  /// Samples wait briefly for that to end, and a sample that overlaps it is retaken.
  void set_busy(bool busy);

  bool stopped() const;
  bool paused() const;
  /// Blocks while paused or busy. Returns false once stopped.
  bool wait_until_runnable();
  /// The total time spent in the busy state and in the paused state.
  std::chrono::duration<double> busy_time() const;
  std::chrono::duration<double> paused_time() const;

 private:
  using Clock = std::chrono::steady_clock;

  class Stopwatch {
   public:
    void set_running(bool running);
    bool running() const { return running_; }
    Clock::duration total() const;

   private:
    bool running_ = false;
    Clock::time_point since_;
    Clock::duration before_{};
  };

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  bool stopped_ = false;
  Stopwatch paused_;
  Stopwatch busy_;
  Clock::duration
      waited_out_{};  ///< The busy time that `wait_until_runnable` has already waited for.
};

}  // namespace breakeven
