#pragma once

#include <QSocketNotifier>
#include <functional>

namespace breakeven::gui {

/// Calls `quit` from the event loop on SIGTERM, SIGINT or SIGHUP. A repeat of the same signal
/// terminates the process immediately. At most one instance may exist per process.
class QuitSignalHandler {
 public:
  explicit QuitSignalHandler(const std::function<void()>& quit);

 private:
  QSocketNotifier notifier_;
};

}  // namespace breakeven::gui
