#include "core/analysis/speedup_estimates.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/analysis/single_samples.hpp"
#include "core/analysis/statistics.hpp"
#include "core/analysis/time_estimate.hpp"

namespace breakeven {
namespace {

/// The drift assumed for a single pass, because a few passes cannot estimate it. The term shrinks
/// as the pass count to the power of `-unseen_drift_decay`.
constexpr double unseen_drift = 0.2;
constexpr double unseen_drift_decay = 0.8;
/// Drift is slower than a run, so more passes do not average it out and the interval must cover it.
constexpr double drift_factor = 1.75;

/// The paired samples of one pass.
struct SamplePairs {
  std::vector<double> log_ratios;
  std::vector<double> log_products;  ///< These rank passes by speed without favoring either series.
};

struct SeriesTime {
  SeriesId id = 0;
  TimeEstimate time;
};

/// Excludes each pair in which either sample is a stall.
std::map<int, SamplePairs> pair_samples(const Run& run, const SeriesTime& candidate,
                                        const SeriesTime& baseline, std::int64_t size) {
  std::map<int, SamplePairs> passes;
  for (const std::size_t index : run.measurements(candidate.id).at(size)) {
    const Measurement& measurement = run.measurement(index);
    const SeriesSamples* baseline_reading = find_samples(measurement, baseline.id);
    if (baseline_reading == nullptr) continue;
    for (const auto [candidate_seconds, baseline_seconds] : std::views::zip(
             find_samples(measurement, candidate.id)->samples, baseline_reading->samples)) {
      if (candidate_seconds > candidate.time.stall_cutoff ||
          baseline_seconds > baseline.time.stall_cutoff)
        continue;
      SamplePairs& pairs = passes[measurement.pass];
      pairs.log_ratios.push_back(std::log(baseline_seconds / candidate_seconds));
      pairs.log_products.push_back(std::log(baseline_seconds * candidate_seconds));
    }
  }
  return passes;
}

/// Sets `center`, `radius` and `passes`. With too few pairs the radius stays infinite.
void fit_paired_interval(const std::map<int, SamplePairs>& passes, SpeedupEstimate& margin) {
  if (passes.empty()) return;
  std::vector<double> deviations;
  std::vector<double> means;
  std::multimap<double, double> mean_by_log_product;
  std::size_t pair_count = 0;
  for (const SamplePairs& pass : passes | std::views::values) {
    const WinsorizedMoments summary = compute_winsorized_moments(pass.log_ratios);
    if (pass.log_ratios.size() > 1) deviations.push_back(summary.deviation);
    means.push_back(summary.mean);
    mean_by_log_product.emplace(median(pass.log_products), summary.mean);
    pair_count += pass.log_ratios.size();
  }
  const auto pass_count = static_cast<double>(passes.size());
  const double spread = estimate_pairwise_scale(means);
  const double noise = deviations.empty() ? spread : compute_winsorized_moments(deviations).mean;
  // The variance between passes that sampling noise alone explains; only the remainder is drift.
  const double noise_variance = noise * noise * pass_count / static_cast<double>(pair_count);
  const double drift = std::sqrt(std::max(0.0, spread * spread - noise_variance));

  std::ranges::copy(mean_by_log_product | std::views::values, means.begin());
  margin.center =
      compute_winsorized_moments(std::span(means).first(count_fastest_passes(means.size()))).mean;
  margin.passes = static_cast<int>(passes.size());
  if (const double sampling = compute_confidence_sequence_half_width(pair_count, noise);
      std::isfinite(sampling)) {
    margin.radius = std::hypot(sampling, drift_factor * drift,
                               unseen_drift / std::pow(pass_count, unseen_drift_decay));
  }
}

/// Without the errors that `add_systematic_errors` adds.
std::optional<SizeComparison> compare_at_size(const Run& run, SeriesId candidate_id,
                                              SeriesId baseline_id, std::int64_t size) {
  const auto measurements = run.measurements(candidate_id).find(size);
  const auto has_baseline = [&](std::size_t index) {
    return find_samples(run.measurement(index), baseline_id) != nullptr;
  };
  if (measurements == run.measurements(candidate_id).end() || run.has_failed(candidate_id, size) ||
      run.has_failed(baseline_id, size) ||
      std::ranges::none_of(measurements->second, has_baseline)) {
    return std::nullopt;
  }
  const SeriesTime candidate{candidate_id, estimate_time(run, candidate_id, size)};
  const SeriesTime baseline{baseline_id, estimate_time(run, baseline_id, size)};
  const auto has_stalls = [](const TimeEstimate& time) {
    return 5 * time.stall_count >= time.sample_count;
  };
  const double log_speedup = std::log(baseline.time.seconds / candidate.time.seconds);
  SpeedupEstimate margin{.size = size,
                         .log_speedup = log_speedup,
                         .center = log_speedup,
                         .radius = HUGE_VAL,
                         .has_stalls = has_stalls(candidate.time) || has_stalls(baseline.time)};
  fit_paired_interval(pair_samples(run, candidate, baseline, size), margin);
  return SizeComparison{margin, candidate.time, baseline.time};
}

/// Adds the errors that repetition cannot reveal: a recording's uncertainty and CPU contention.
SpeedupEstimate add_systematic_errors(const SizeComparison& comparison) {
  auto [margin, candidate, baseline] = comparison;
  if (!std::isfinite(margin.radius)) return margin;
  margin.radius = std::hypot(margin.radius, candidate.uncertainty, baseline.uncertainty);
  const double upward = candidate.get_max_log_slowdown();
  const double downward = baseline.get_max_log_slowdown();
  margin.center += (upward - downward) / 2;
  margin.radius += std::abs(upward - downward) / 2;
  return margin;
}

}  // namespace

std::optional<SpeedupEstimate> estimate_speedup(const Run& run, SeriesId candidate,
                                                SeriesId baseline, std::int64_t size) {
  return compare_at_size(run, candidate, baseline, size).transform(add_systematic_errors);
}

std::vector<SpeedupEstimate> estimate_speedups(const Run& run, SeriesId candidate,
                                               SeriesId baseline) {
  std::vector<SizeComparison> comparisons;
  for (const std::int64_t size : run.measurements(candidate) | std::views::keys) {
    if (const auto comparison = compare_at_size(run, candidate, baseline, size))
      comparisons.push_back(*comparison);
  }
  fit_intervals_from_neighbors(comparisons, run.series(candidate));
  std::vector<SpeedupEstimate> speedups(comparisons.size());
  std::ranges::transform(comparisons, speedups.begin(), add_systematic_errors);
  return speedups;
}

}  // namespace breakeven
