#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>

#include "core/model/point.hpp"

namespace breakeven {

/// Estimates the remaining time of the grid from the measurements so far. A measurement is modeled
/// as a fixed time, plus a CPU time per flop, plus a time per byte verified and transferred.
class EtaEstimator {
 public:
  void expect(std::size_t problem_index, std::int64_t size, const OperationCounts& work);
  /// Records a measurement that took `seconds` (0 if skipped), `cpu_seconds` of them in CPU calls.
  void record(std::size_t problem_index, std::int64_t size, double seconds, double cpu_seconds);

  /// The estimate for each measurement is capped at `longest` seconds.
  double seconds_left(double longest) const;

 private:
  struct ProblemProgress {
    std::map<std::int64_t, OperationCounts> left;
    std::int64_t largest = 0;
    double per_flop = 0;
  };

  std::map<std::size_t, ProblemProgress> problems_;
  double fixed_ = HUGE_VAL;
  /// Measurements with fewer bytes are too small to estimate `per_byte_`.
  double max_bytes_ = 4 << 20;
  double per_byte_ = 0;
};

}  // namespace breakeven
