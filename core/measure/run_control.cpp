#include "core/measure/run_control.hpp"

#include <sys/resource.h>

#include <thread>

namespace breakeven {
namespace {

/// Whether this thread can yield repeatedly without a context switch.
bool has_core_to_itself() {
  const auto switches = [] {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nivcsw;
  };
  const auto before = switches();
  for (int offers = 0; offers < 100; ++offers) std::this_thread::yield();
  return switches() == before;
}

}  // namespace

void RunControl::Stopwatch::set_running(bool running) {
  if (running == running_) return;
  before_ = total();
  since_ = Clock::now();
  running_ = running;
}

RunControl::Clock::duration RunControl::Stopwatch::total() const {
  return running_ ? before_ + (Clock::now() - since_) : before_;
}

void RunControl::stop() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  changed_.notify_all();
}

void RunControl::set_paused(bool paused) {
  const std::scoped_lock lock(mutex_);
  paused_.set_running(paused);
  changed_.notify_all();
}

void RunControl::set_busy(bool busy) {
  const std::scoped_lock lock(mutex_);
  busy_.set_running(busy);
}

bool RunControl::stopped() const {
  const std::scoped_lock lock(mutex_);
  return stopped_;
}

bool RunControl::paused() const {
  const std::scoped_lock lock(mutex_);
  return paused_.running();
}

bool RunControl::wait_until_runnable() {
  // Bounded, so that a GUI that is always busy slows the run but cannot block it.
  constexpr std::chrono::milliseconds max_wait{50};
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return stopped_ || !paused_.running(); });
  // Spin instead of sleeping, until this thread has a core to itself: after the busy thread has
  // run, the scheduler tends to leave this thread and a BLAS worker on one core for many
  // milliseconds.
  for (const auto end = Clock::now() + max_wait;
       !stopped_ && busy_.total() != waited_out_ && Clock::now() < end;) {
    const Clock::duration busy_so_far = busy_.total();
    lock.unlock();
    const bool is_alone = has_core_to_itself();
    lock.lock();
    if (is_alone) waited_out_ = busy_so_far;
  }
  waited_out_ = busy_.total();
  return !stopped_;
}

std::chrono::duration<double> RunControl::busy_time() const {
  const std::scoped_lock lock(mutex_);
  return busy_.total();
}

std::chrono::duration<double> RunControl::paused_time() const {
  const std::scoped_lock lock(mutex_);
  return paused_.total();
}

}  // namespace breakeven
