#include "core/measure/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/analysis/statistics.hpp"
#include "core/model/error.hpp"

namespace breakeven {
namespace {

constexpr int max_samples = 15;
/// The time limit for taking extra samples to stabilize the medians of a first measurement.
constexpr double steadying_seconds = 0.004;
constexpr int max_retakes = 3;
constexpr double retry_delay = 0.3;
/// Lower contention is normal background load and is not recorded.
constexpr double min_contention = 0.15;

/// Rounds to five significant digits, which exceeds the timers' accuracy and keeps run files small.
/// Rounding precedes analysis, so that a reloaded run yields identical results.
double rounded(double seconds) {
  if (seconds <= 0) return 0;
  const double scale = std::pow(10.0, 4 - std::floor(std::log10(seconds)));
  return std::round(seconds * scale) / scale;
}

bool is_steady(const SeriesSamples& reading) {
  std::vector<double> sorted = reading.samples;
  std::ranges::sort(sorted);
  return quantile(sorted, 0.75) < 1.1 * quantile(sorted, 0.25);
}

}  // namespace

Sampler::Sampler(Run run, BenchmarkTarget& target, RunControl& run_control, const EventSink& sink)
    : run_(std::move(run)), target_(target), run_control_(run_control), sink_(sink) {
  origin_ = now() - run_.seconds();
}

double Sampler::now() const { return target_.now() - run_control_.paused_time().count() - origin_; }

void Sampler::publish(const Event& event) {
  run_.add(event);
  sink_(event);
}

void Sampler::throw_if_stopped() {
  if (!run_control_.wait_until_runnable()) throw StopRequested{};
}

void Sampler::wait_until(double moment) {
  while (now() < moment) {
    throw_if_stopped();
    target_.idle();
  }
}

BenchmarkInstance& Sampler::activate(std::span<const std::unique_ptr<BenchmarkInstance>> instances,
                                     std::size_t index) {
  throw_if_stopped();
  active_index_ = index;
  return *instances[index];
}

void Sampler::set_up(BenchmarkInstance& instance) {
  const double deadline = now() + run_.header().plan.budget;
  instance.set_up_operands();
  instance.autotune([&](double iteration_seconds) {
    return run_control_.wait_until_runnable() &&
           now() + (iterations_per_point + 1) * iteration_seconds < deadline;
  });
  throw_if_stopped();
}

void Sampler::take_sample(BenchmarkInstance& instance, SeriesSamples& reading) {
  for (int retakes = 0;; ++retakes) {
    const auto busy_before = run_control_.busy_time();
    const double start = target_.now();
    const double seconds = instance.sample();
    const double overlap = (run_control_.busy_time() - busy_before).count();
    const double duration = target_.now() - start;
    const bool is_disturbed = overlap > 0.01 * duration;
    if (is_disturbed && retakes < max_retakes) {
      throw_if_stopped();
      continue;
    }
    // Assume that the busy thread took half of the CPU during the overlap.
    if (is_disturbed)
      reading.contention =
          std::max(reading.contention, rounded(overlap / std::max(overlap, duration) / 2));
    return reading.samples.push_back(rounded(seconds));
  }
}

double Sampler::trial(SeriesId id, std::int64_t size) {
  const std::unique_ptr<BenchmarkInstance> instance =
      target_.create_instance(run_.series(id), size);
  set_up(*instance);
  SeriesSamples reading;
  take_sample(*instance, reading);
  return reading.samples.front();
}

bool Sampler::is_new(const SeriesSamples& reading, std::int64_t size) const {
  return !run_.measurements(reading.series).contains(size);
}

void Sampler::take_samples(Measurement& measurement,
                           std::span<const std::unique_ptr<BenchmarkInstance>> instances) {
  std::vector<SeriesSamples>& readings = measurement.readings;
  const bool any_new = std::ranges::any_of(
      readings, [&](const SeriesSamples& reading) { return is_new(reading, measurement.size); });
  const int min_count = run_.header().plan.one_sample ? 1
                        : any_new                     ? min_samples
                                                      : repeat_sample_count;
  const double deadline = now() + steadying_seconds;
  const auto wants_more = [&](int taken) {
    return taken < min_count || (measurement.pass == 0 && taken < max_samples && now() < deadline &&
                                 !std::ranges::all_of(readings, is_steady));
  };

  for (SeriesSamples& reading : readings) {
    reading.samples.clear();
    reading.contention = 0;
  }
  for (int round = 0; wants_more(round); ++round) {
    for (std::size_t turn = 0; turn < readings.size(); ++turn) {
      // The order reverses each round to cancel any ordering bias.
      const std::size_t i = (round + measurement.pass) % 2 == 0 ? turn : readings.size() - 1 - turn;
      take_sample(activate(instances, i), readings[i]);
      // Read immediately, because the GPU's clocks recover while other series are sampled.
      if (round + 1 == min_count) readings[i].gpu_state = instances[i]->read_gpu_state();
    }
  }

  const double contention = rounded(target_.measure_cpu_contention());
  for (SeriesSamples& reading : readings) {
    const Series& series = run_.series(reading.series);
    if (series.origin != DataSource::measured) reading.contention = 0;
    if (!series.on_gpu() && contention >= min_contention)
      reading.contention = std::max(reading.contention, contention);
  }
}

void Sampler::fill_readings(Measurement& measurement,
                            std::span<const std::unique_ptr<BenchmarkInstance>> instances) {
  for (std::size_t i = 0; i < instances.size(); ++i) {
    SeriesSamples& reading = measurement.readings[i];
    set_up(activate(instances, i));
    reading.uncertainty = rounded(instances[i]->get_uncertainty());
    if (!is_new(reading, measurement.size)) continue;
    PointVerification inspection = instances[i]->verify();
    reading.check = inspection.check;
    reading.fault = std::move(inspection.fault);
    reading.error = inspection.error.transform(rounded);
  }
  take_samples(measurement, instances);

  // Retry if another process has just started to use the GPU, since it may exit soon. If it
  // persists, the points are flagged as shared.
  const auto is_shared = [](const SeriesSamples& reading) {
    return reading.gpu_state && reading.gpu_state->shared;
  };
  const auto is_alone = [](const SeriesSamples& reading) {
    return reading.gpu_state && !reading.gpu_state->shared;
  };
  had_gpu_alone_ |= std::ranges::any_of(measurement.readings, is_alone);
  while (had_gpu_alone_ && retries_left_ > 0 &&
         std::ranges::any_of(measurement.readings, is_shared)) {
    --retries_left_;
    wait_until(now() + retry_delay);
    take_samples(measurement, instances);
  }

  for (std::size_t i = 0; i < instances.size(); ++i) {
    SeriesSamples& reading = measurement.readings[i];
    if (std::string fault = instances[i]->fault_in_samples(); !fault.empty()) {
      reading.check = VerificationStatus::failed;
      reading.fault = std::move(fault);
    }
    if (!is_new(reading, measurement.size)) {
      // Keep run files small: the first measurement already stores the normal GPU state.
      if (is_alone(reading) && !reading.gpu_state->throttled) reading.gpu_state.reset();
      continue;
    }
    if (run_.header().plan.one_sample) continue;
    if (const auto split = activate(instances, i).split())
      reading.split = {rounded(split->upload), rounded(split->compute), rounded(split->download)};
    for (const auto& [phase, start, end] : instances[i]->timeline())
      reading.timeline.push_back({phase, rounded(start), rounded(end)});
  }
}

void Sampler::measure_point(std::span<const SeriesId> ids, std::int64_t size, int pass) {
  // If a series becomes unavailable after its creation, skip it and restart with the others.
  for (std::vector<SeriesId> remaining(ids.begin(), ids.end());;) {
    Measurement measurement{.size = size, .pass = pass};
    std::vector<std::unique_ptr<BenchmarkInstance>> instances;
    for (const SeriesId id : std::exchange(remaining, {})) {
      throw_if_stopped();
      try {
        instances.push_back(target_.create_instance(run_.series(id), size));
        measurement.readings.push_back({.series = id});
        remaining.push_back(id);
      } catch (const PointUnavailableError& error) {
        publish(SkippedPoint{id, size, error.cause, error.what()});
      }
    }
    if (instances.empty()) return;
    try {
      fill_readings(measurement, instances);
    } catch (const PointUnavailableError& error) {
      const SeriesId id = remaining[active_index_];
      publish(SkippedPoint{id, size, error.cause, error.what()});
      std::erase(remaining, id);
      continue;
    }
    measurement.at = rounded(now());
    return publish(measurement);
  }
}

}  // namespace breakeven
