#pragma once

#include <chrono>
#include <thread>

#include "core/measure/run_control.hpp"
#include "core/model/event.hpp"

namespace breakeven::cli {

/// Progress on stderr: one line updated in place on a terminal, otherwise a new line every 5 s.
class ProgressLine {
 public:
  ProgressLine();
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  void show(const Progress& progress);

 private:
  bool on_terminal_;
  std::chrono::steady_clock::time_point last_logged_;
};

/// Stops `run_control` on SIGINT, SIGTERM or SIGHUP; a second signal terminates the process
/// immediately. Construct it before any other thread, since threads inherit the signal mask.
class SignalHandler {
 public:
  explicit SignalHandler(RunControl& run_control);

 private:
  std::jthread watcher_;
};

}  // namespace breakeven::cli
