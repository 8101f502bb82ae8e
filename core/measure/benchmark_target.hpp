#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/model/event.hpp"

namespace breakeven {

struct PointVerification {
  VerificationStatus check = VerificationStatus::unchecked;
  std::string fault;
  std::optional<double> error;
};

/// Receives the seconds of the fastest iteration so far, and returns false to end the tuning.
using AutotuneCallback = std::function<bool(double iteration_seconds)>;

/// One series at one size, for the duration of one measurement.
class BenchmarkInstance {
 public:
  virtual ~BenchmarkInstance() = default;

  /// Called first, after all instances of the measurement have been created.
  virtual void set_up_operands() {}
  /// Called after `set_up_operands`, for an instance that selects among configurations.
  virtual void autotune(const AutotuneCallback& /*should_continue*/) {}
  /// Recomputes the result and verifies it.
  virtual PointVerification verify() = 0;
  /// Takes one sample after warm-up, and returns the seconds per call.
  virtual double sample() = 0;
  /// The failure message of an instance that also verifies its samples; empty if none failed.
  virtual std::string fault_in_samples() { return {}; }
  virtual std::optional<TimeBreakdown> split() { return std::nullopt; }
  virtual Timeline timeline() { return {}; }
  virtual std::optional<GpuState> read_gpu_state() { return std::nullopt; }
  /// See `SeriesSamples::uncertainty`.
  virtual double get_uncertainty() const { return 0; }
};

/// The engine's interface to a machine.
class BenchmarkTarget {
 public:
  virtual ~BenchmarkTarget() = default;

  /// Throws PointUnavailableError if the point cannot be measured.
  virtual std::unique_ptr<BenchmarkInstance> create_instance(const Series& series,
                                                             std::int64_t size) = 0;
  /// Seconds since an arbitrary epoch.
  virtual double now() = 0;
  /// Waits for a short interval.
  virtual void idle() = 0;
  /// The fraction of the usable cores that other processes have recently used.
  virtual double measure_cpu_contention() { return 0; }
};

}  // namespace breakeven
