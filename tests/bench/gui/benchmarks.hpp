#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/bench/results/results_table.hpp"

namespace breakeven::bench {

/// Prints the median and the maximum of `seconds`, and compares the median with `target`.
void scoreTimes(std::string_view what, std::vector<double> seconds, double target);

/// Seconds on a monotonic clock that all processes share.
double clockSeconds();
double secondsOf(const std::function<void()>& work);

// Each is one section of the benchmark.
void startUp();
void firstPoints();
void stopping();
void redrawing();
void eventLoop();
void watching();
void memory();

/// Opens the main window as `breakeven-gui` does, clicks Run, prints timestamps and exits.
int openAndReport();

}  // namespace breakeven::bench
