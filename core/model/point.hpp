#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/model/event.hpp"

namespace breakeven {

/// The operation and byte counts of one call.
struct OperationCounts {
  double flops = 0;
  double bytes = 0;  ///< Total size of the operands, each counted once.
  double bytes_read = 0;
  double bytes_written = 0;
  double items = 1;
  double traffic = 0;  ///< The bytes that the call must read plus those that it must write.

  /// The count that the call's time scales with: `flops`, or `traffic` if there are none.
  double effort() const { return flops > 0 ? flops : traffic; }
  /// The performance, in `unit`, of a call that takes `seconds`.
  double in(Unit unit, double seconds) const {
    if (unit == Unit::nanoseconds_per_item) return seconds * 1e9 / items;
    if (unit == Unit::microseconds) return seconds * 1e6;
    return (unit == Unit::gflops ? flops : traffic) / seconds * 1e-9;
  }
};

/// A series at one size, aggregated over all its measurements. Times are seconds per call.
struct Point {
  std::int64_t size = 0;
  Dims dims;
  double seconds = 0;  ///< The median of the fastest passes, without stalls.
  double low = 0;      ///< With `high`, the 95% confidence interval of `seconds`.
  double high = 0;
  std::size_t samples = 0;
  VerificationStatus check = VerificationStatus::unchecked;
  std::string fault;
  std::optional<TimeBreakdown> split;
  std::optional<GpuState> gpu_state;  ///< A flag is set if it was set in any pass.
  OperationCounts work;
  std::optional<double> error;  ///< Relative error found by verification.
  Timeline timeline;
  std::size_t stall_count = 0;  ///< The number of samples excluded from `seconds` as stalls.
  double contention = 0;        ///< As in `SeriesSamples`.

  double gflops_at(double time) const { return work.in(Unit::gflops, time); }
  double gflops() const { return gflops_at(seconds); }
  bool noisy() const { return high > 1.5 * low; }
};

}  // namespace breakeven
