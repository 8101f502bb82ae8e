#include "core/analysis/time_estimate.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <vector>

#include "core/analysis/drift.hpp"
#include "core/analysis/statistics.hpp"

namespace breakeven {
namespace {

struct PassSamples {
  std::vector<double> samples;
  double median_seconds = 0;
  double contention = 0;
};

/// Sorted from the fastest pass to the slowest.
std::vector<PassSamples> group_by_pass(const Run& run, SeriesId id, std::int64_t size,
                                       double stall_cutoff) {
  std::map<int, PassSamples> by_number;
  for (const std::size_t index : run.measurements(id).at(size)) {
    const SeriesSamples& reading = *find_samples(run.measurement(index), id);
    PassSamples& pass = by_number[run.measurement(index).pass];
    pass.contention = std::max(pass.contention, reading.contention);
    std::ranges::copy_if(reading.samples, std::back_inserter(pass.samples),
                         [=](double sample) { return sample <= stall_cutoff; });
  }
  std::vector<PassSamples> passes;
  for (PassSamples& pass : by_number | std::views::values) {
    if (pass.samples.empty()) continue;
    pass.median_seconds = median(pass.samples);
    passes.push_back(std::move(pass));
  }
  std::ranges::sort(passes, {}, &PassSamples::median_seconds);
  return passes;
}

}  // namespace

std::size_t count_fastest_passes(std::size_t pass_count) {
  return std::min(pass_count, std::max<std::size_t>(3, (pass_count + 1) / 3));
}

TimeEstimate estimate_time(const Run& run, SeriesId id, std::int64_t size) {
  TimeEstimate estimate;
  std::vector<double> samples;
  for (const std::size_t index : run.measurements(id).at(size)) {
    const SeriesSamples& reading = *find_samples(run.measurement(index), id);
    samples.insert(samples.end(), reading.samples.begin(), reading.samples.end());
    estimate.uncertainty = std::max(estimate.uncertainty, reading.uncertainty);
    estimate.contention = reading.contention;
  }
  // Files of release 0.1 do not store the uncertainty of a recording.
  if (run.series(id).origin == DataSource::recorded && estimate.uncertainty == 0)
    estimate.uncertainty = 2 * default_drift;
  std::ranges::sort(samples);
  estimate.sample_count = samples.size();
  // Relative to the 20th percentile: the median may be a stall itself.
  estimate.stall_cutoff = stall_factor * samples[(samples.size() - 1) / 5];
  estimate.stall_count =
      std::erase_if(samples, [&](double sample) { return sample > estimate.stall_cutoff; });

  Interval interval = median_interval(samples);
  estimate.seconds = quantile(samples, 0.5);
  if (run.measurements(id).at(size).size() > 1) {
    const std::vector<PassSamples> passes = group_by_pass(run, id, size, estimate.stall_cutoff);
    std::vector<double> medians;
    std::vector<double> contentions;
    for (const PassSamples& pass : passes) {
      medians.push_back(pass.median_seconds);
      contentions.push_back(pass.contention);
    }
    const std::size_t fastest_count = count_fastest_passes(passes.size());
    estimate.seconds = quantile(std::span(medians).first(fastest_count), 0.5);
    contentions.resize(fastest_count);
    estimate.contention = median(contentions);
    // The samples of one pass are correlated, so the interval includes the spread between passes.
    const Interval between = median_interval(medians);
    interval = {std::min({interval.low, between.low, estimate.seconds}),
                std::max(interval.high, between.high)};
  }
  estimate.low = interval.low / std::exp(estimate.uncertainty + estimate.get_max_log_slowdown());
  estimate.high = interval.high * std::exp(estimate.uncertainty);
  return estimate;
}

}  // namespace breakeven
