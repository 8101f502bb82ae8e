#pragma once

#include <chrono>

namespace breakeven {

/// Measures how much of this process's CPUs other processes use.
class ContentionMonitor {
 public:
  /// The fraction of the CPUs' time, over the latest complete interval of about 0.2 s.
  double measure();

 private:
  struct Counters {
    std::chrono::steady_clock::time_point time;
    double other_cpu_seconds = 0;
  };

  static Counters read_counters();

  Counters start_ = read_counters();
  double fraction_ = 0;
};

}  // namespace breakeven
