#pragma once

#include <cstdint>
#include <span>

#include "core/measure/benchmark_target.hpp"
#include "core/measure/run_control.hpp"
#include "core/model/run.hpp"

namespace breakeven {

inline constexpr int min_samples = 5;
/// A point's first measurement adds a verified warm-up and a time breakdown to its samples.
inline constexpr int iterations_per_point = min_samples + 2;
/// Consecutive samples are correlated, so many short repeats are more informative than few long
/// ones.
inline constexpr int repeat_sample_count = 3;

/// Thrown to unwind the engine after `RunControl::stop`.
struct StopRequested {};

/// Takes measurements and accumulates them in a `Run`.
class Sampler {
 public:
  Sampler(Run run, BenchmarkTarget& target, RunControl& run_control, const EventSink& sink);

  const Run& run() const { return run_; }
  /// Seconds since the start of the run, excluding pauses.
  double now() const;
  /// Adds `event` to the run and forwards it to the sink.
  void publish(const Event& event);

  /// Takes interleaved samples of the series `ids`, and publishes a `Measurement` and any
  /// `SkippedPoint` events. Throws StopRequested or MeasurementError.
  void measure_point(std::span<const SeriesId> ids, std::int64_t size, int pass);
  /// Takes one sample without recording it. Also throws PointUnavailableError.
  double trial(SeriesId id, std::int64_t size);
  void wait_until(double moment);

 private:
  void throw_if_stopped();
  bool is_new(const SeriesSamples& reading, std::int64_t size) const;
  void set_up(BenchmarkInstance& instance);
  /// Appends one sample to `reading`.
  void take_sample(BenchmarkInstance& instance, SeriesSamples& reading);
  void take_samples(Measurement& measurement,
                    std::span<const std::unique_ptr<BenchmarkInstance>> instances);
  void fill_readings(Measurement& measurement,
                     std::span<const std::unique_ptr<BenchmarkInstance>> instances);
  /// Waits until `run_control_` is runnable, and sets `active_index_` to `index`.
  BenchmarkInstance& activate(std::span<const std::unique_ptr<BenchmarkInstance>> instances,
                              std::size_t index);

  Run run_;
  BenchmarkTarget& target_;
  RunControl& run_control_;
  const EventSink& sink_;
  double origin_ = 0;
  std::size_t active_index_ =
      0;  ///< The instance to which a `PointUnavailableError` is attributed.
  bool had_gpu_alone_ = false;
  int retries_left_ = 3;  ///< For the whole run, to bound the cost of a permanently shared GPU.
};

}  // namespace breakeven
