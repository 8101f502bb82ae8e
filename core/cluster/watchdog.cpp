#include "core/cluster/watchdog.hpp"

#include <format>

namespace breakeven {

Watchdog::Watchdog(const RunControl& run_control, Seconds timeout, AbortHandler abort_job)
    : run_control_(run_control),
      timeout_(timeout),
      abort_handler_(std::move(abort_job)),
      thread_([this](const std::stop_token& done) {
        while (!done.stop_requested()) {
          std::this_thread::sleep_for(std::chrono::milliseconds(50));
          check_deadline();
        }
      }) {}

void Watchdog::set(std::optional<Watch> watch) {
  const std::scoped_lock lock(mutex_);
  watch_ = std::move(watch);
}

void Watchdog::renew() {
  const std::scoped_lock lock(mutex_);
  if (watch_) watch_->since = std::chrono::steady_clock::now();
}

// Holds the lock while aborting, so that the watched thread cannot continue.
void Watchdog::check_deadline() {
  constexpr Seconds grace{0.4};
  const std::scoped_lock lock(mutex_);
  if (!watch_) return;
  const Seconds overdue = std::chrono::steady_clock::now() - watch_->since - 3 * watch_->expected;
  if (overdue > grace && run_control_.stopped()) {
    abort_handler_(std::format("the job was ended {}: a rank has died, or the job was cancelled",
                               watch_->operation));
  }
  if (overdue > timeout_) {
    abort_handler_(std::format("a rank gave no answer for {:g} s {}: it has died or hangs",
                               timeout_.count(), watch_->operation));
  }
}

}  // namespace breakeven
