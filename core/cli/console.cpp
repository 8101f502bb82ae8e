#include "core/cli/console.hpp"

#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <format>

#include "core/cli/commands.hpp"

namespace breakeven::cli {
namespace {

constexpr const char* erase_line = "\r\033[K";

std::string time_left(double seconds) {
  if (seconds < 100) return std::format("{:.0f} s", std::ceil(seconds));
  return seconds < 6000 ? std::format("{:.0f} min", seconds / 60)
                        : std::format("{:.1f} h", seconds / 3600);
}

}  // namespace

ProgressLine::ProgressLine()
    : on_terminal_(isatty(STDERR_FILENO) != 0), last_logged_(std::chrono::steady_clock::now()) {}

ProgressLine::~ProgressLine() {
  if (on_terminal_) std::fputs(erase_line, stderr);
}

void ProgressLine::show(const Progress& progress) {
  constexpr std::chrono::seconds log_interval{5};
  const std::string line = std::format("{}: {:.0f}%, about {} left", progress.stage,
                                       100 * progress.fraction, time_left(progress.seconds_left));
  if (on_terminal_) {
    std::fputs((erase_line + line).c_str(), stderr);
  } else if (const auto now = std::chrono::steady_clock::now(); now - last_logged_ > log_interval) {
    last_logged_ = now;
    print_diagnostic(line);
  }
}

SignalHandler::SignalHandler(RunControl& run_control) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // Under nohup SIGHUP is ignored, and must stay ignored.
    struct sigaction present{};
    sigaction(number, nullptr, &present);
    if (number != SIGHUP || present.sa_handler != SIG_IGN) sigaddset(&signals, number);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  watcher_ = std::jthread([signals, &run_control](const std::stop_token& done) {
    const std::stop_callback wake(done, [self = pthread_self()] { pthread_kill(self, SIGINT); });
    int number = 0;
    if (sigwait(&signals, &number) != 0 || done.stop_requested()) return;
    if (!run_control.stopped()) {
      run_control.stop();
      // A library call cannot be interrupted, and no second signal follows SIGTERM or SIGHUP, so
      // those exit after `grace_period`.
      constexpr timespec grace_period{.tv_sec = 10};
      while ((number == SIGINT ? sigwaitinfo(&signals, nullptr)
                               : sigtimedwait(&signals, nullptr, &grace_period)) < 0 &&
             errno == EINTR)
        continue;
    }
    if (!done.stop_requested()) _exit(static_cast<int>(ExitCode::interrupted));
  });
}

}  // namespace breakeven::cli
