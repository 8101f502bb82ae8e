#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "core/cluster/communicator.hpp"
#include "core/measure/run_control.hpp"

namespace breakeven {

/// Aborts the job when a rank does not respond. An MPI call cannot be interrupted, so `abort_job`
/// runs on a separate thread and must terminate the process.
class Watchdog {
 public:
  using AbortHandler = std::function<void(const std::string& reason)>;

  /// When a rank dies, the launcher signals the others, which stops `run_control`, and kills them
  /// shortly afterwards.
  Watchdog(const RunControl& run_control, Seconds timeout, AbortHandler abort_job);

  Seconds timeout() const { return timeout_; }
  void abort_job(const std::string& reason) const { abort_handler_(reason); }

  /// Calls `wait`, whose estimated duration is `expected`. `operation` is a phrase for the error
  /// message, such as "while starting".
  template <class Wait>
  auto watch(std::string operation, Seconds expected, Wait wait) {
    set(Watch{std::move(operation), expected});
    const std::unique_ptr<Watchdog, void (*)(Watchdog*)> done(
        this, [](Watchdog* self) { self->set(std::nullopt); });
    return wait();
  }
  /// Restarts the timeout of the watched operation, which has made progress.
  void renew();

 private:
  struct Watch {
    std::string operation;
    Seconds expected;
    std::chrono::steady_clock::time_point since = std::chrono::steady_clock::now();
  };

  void set(std::optional<Watch> watch);
  void check_deadline();

  const RunControl& run_control_;
  Seconds timeout_;
  AbortHandler abort_handler_;
  std::mutex mutex_;
  std::optional<Watch> watch_;
  std::jthread thread_;
};

}  // namespace breakeven
