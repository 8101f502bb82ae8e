#pragma once

#include <QSocketNotifier>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace breakeven::gui {

using Callback = std::function<void()>;

/// A thread that runs callbacks in FIFO order, and drains its queue before it exits.
class WorkerThread {
 public:
  void post(Callback callback);

 private:
  void work(const std::stop_token& token);

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<Callback> callbacks_;
  std::jthread thread_{[this](const std::stop_token& token) { work(token); }};
};

/// Delivers callbacks from any thread to the GUI thread. Qt's queued calls would work, but their
/// locks are invisible to ThreadSanitizer, which then could not verify the transferred data.
class GuiThreadQueue {
 public:
  GuiThreadQueue();
  ~GuiThreadQueue();

  void post(Callback callback);

 private:
  void deliver();

  int eventFd_;
  QSocketNotifier notifier_;
  std::mutex mutex_;
  std::deque<Callback> callbacks_;
};

}  // namespace breakeven::gui
