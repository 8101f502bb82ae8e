#include "gui/window/quit_signal_handler.hpp"

#include <sys/eventfd.h>

#include <cerrno>
#include <csignal>

namespace breakeven::gui {
namespace {

/// Never closed, since a signal may arrive at any time.
int signalFd() {
  static const int eventFd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  return eventFd;
}

void notifySignalFd(int) {
  const int before = errno;
  eventfd_write(signalFd(), 1);
  errno = before;
}

}  // namespace

QuitSignalHandler::QuitSignalHandler(const std::function<void()>& quit)
    : notifier_(signalFd(), QSocketNotifier::Read) {
  QObject::connect(&notifier_, &QSocketNotifier::activated, [this, quit] {
    notifier_.setEnabled(false);
    quit();
  });
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (number == SIGHUP && action.sa_handler == SIG_IGN) continue;  // under nohup
    action.sa_handler = notifySignalFd;
    action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
    sigaction(number, &action, nullptr);
  }
}

}  // namespace breakeven::gui
