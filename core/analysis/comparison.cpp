#include "core/analysis/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "core/analysis/drift.hpp"
#include "core/analysis/points.hpp"
#include "core/analysis/statistics.hpp"
#include "core/analysis/thresholds.hpp"
#include "core/util/parallel_for.hpp"

namespace breakeven {
namespace {

/// The logarithm of the later run's speed-up at one size.
struct SizeRatio {
  std::int64_t size = 0;
  double log_speedup = 0;
  double half_width = 0;  ///< From the two points' intervals.
};

/// The log speed-up over a range of sizes, with its 95% confidence interval.
struct RangeRatio {
  SizeRange sizes;
  double log_speedup = 0;
  double low = 0;
  double high = 0;

  ChangeKind classify(double log_tolerance) const {
    if (high < -log_tolerance) return ChangeKind::slower;
    if (low > log_tolerance) return ChangeKind::faster;
    return low >= -log_tolerance && high <= log_tolerance ? ChangeKind::same
                                                          : ChangeKind::inconclusive;
  }
};

std::optional<SeriesId> counterpart(const Run& run, SeriesId id, const Run& other) {
  const Series& series = run.series(id);
  const auto variants = [&series](const Run& where) {
    std::vector<SeriesId> ids;
    for (const std::vector<SeriesId>& problem_series : where.series_by_problem()) {
      if (where.series(problem_series.front()).problem != series.problem) continue;
      std::ranges::copy_if(problem_series, std::back_inserter(ids),
                           [&](SeriesId one) { return corresponds(where.series(one), series); });
    }
    return ids;
  };
  const std::vector<SeriesId> candidates = variants(other);
  for (const SeriesId candidate : candidates) {
    if (other.series(candidate).threads == series.threads ||
        (candidates.size() == 1 && variants(run).size() == 1))
      return candidate;
  }
  return std::nullopt;
}

/// The ratios at the sizes that both runs measured, or else at those of `after`. Sizes are
/// subsampled, so that the dense sizes near a crossover do not dominate the median.
std::vector<SizeRatio> compute_ratios(const Run& before, SeriesId a, const Run& after, SeriesId b) {
  constexpr double min_gap = 0.1;
  for (const bool exact : {true, false}) {
    std::vector<SizeRatio> ratios;
    for (const auto& [size, indices] : after.measurements(b)) {
      if ((exact && !before.measurements(a).contains(size)) ||
          (!ratios.empty() && log_ratio(size, ratios.back().size) < min_gap))
        continue;
      const auto old = interpolate_point(before, a, size);
      const auto now = interpolate_point(after, b, size);
      if (old && now)
        ratios.push_back(
            {size, std::log(old->seconds / now->seconds),
             std::hypot(std::log(old->high / old->low), std::log(now->high / now->low)) / 2});
    }
    if (!ratios.empty()) return ratios;
  }
  return {};
}

/// Standard deviations of a series' log speed-up between two runs in which nothing changed.
struct RunNoise {
  double shared = 0;      ///< Common to all series of the CPU, or of the GPU.
  double per_series = 0;  ///< 0 if too few series exist to estimate it.
};

double compute_median_log_speedup(std::span<const SizeRatio> ratios) {
  std::vector<double> values(ratios.size());
  std::ranges::transform(ratios, values.begin(), &SizeRatio::log_speedup);
  return median(values);
}

/// `log_speedups` has one value for each series of the CPU or, with `on_gpu`, of the GPU.
RunNoise estimate_run_noise(const Run& before, const Run& after, bool on_gpu,
                            std::span<const double> log_speedups) {
  const auto estimate = [on_gpu](const Run& run, auto estimator) {
    std::vector<SeriesId> ids;
    for (SeriesId id = 0; id < run.header().series.size(); ++id) {
      if (run.series(id).on_gpu() == on_gpu) ids.push_back(id);
    }
    return estimator(run, ids);
  };
  const auto combine = [&](auto estimator) {
    return std::hypot(estimate(before, estimator), estimate(after, estimator));
  };
  const double shared = combine(estimate_shared_drift);
  constexpr std::size_t min_series = 8;
  if (log_speedups.size() < min_series) return {shared};
  // Many series are measured at different times, so their scatter estimates the per-series noise,
  // capped at that of a single point. Only the drift of the run's mean remains to be added.
  return {shared / 2, std::min(compute_winsorized_moments(log_speedups).deviation,
                               combine(estimate_point_drift))};
}

RangeRatio summarize_ratios(std::span<const SizeRatio> ratios, const RunNoise& noise) {
  std::vector<double> log_speedups;
  std::vector<double> half_widths;
  for (const SizeRatio& ratio : ratios) {
    log_speedups.push_back(ratio.log_speedup);
    half_widths.push_back(ratio.half_width);
  }
  std::ranges::sort(log_speedups);
  const double center = quantile(log_speedups, 0.5);
  const Interval across_sizes = median_interval(log_speedups);
  const double within_points = median(half_widths) / std::sqrt(static_cast<double>(ratios.size()));
  const auto widen = [&](double distance) {
    return std::hypot(std::max({distance, within_points, 1.96 * noise.per_series}),
                      1.96 * noise.shared);
  };
  return {{ratios.front().size, ratios.back().size},
          center,
          center - widen(center - across_sizes.low),
          center + widen(across_sizes.high - center)};
}

void classify_change(std::span<const SizeRatio> ratios, double log_tolerance, const RunNoise& noise,
                     SeriesChange& result) {
  constexpr std::size_t min_sizes_per_third = 4;
  const auto report = [&result](const RangeRatio& range, ChangeKind change) {
    result.change = change;
    result.sizes = range.sizes;
    result.speedup = std::exp(range.log_speedup);
    result.speedup_low = std::exp(range.low);
    result.speedup_high = std::exp(range.high);
  };
  const RangeRatio whole = summarize_ratios(ratios, noise);
  report(whole, whole.classify(log_tolerance));
  if (result.change == ChangeKind::slower) return;
  bool is_faster = result.change == ChangeKind::faster;
  const std::size_t part_count = std::min<std::size_t>(3, ratios.size());
  for (std::size_t index = 0; index < part_count; ++index) {
    const std::size_t first = index * ratios.size() / part_count;
    const auto sizes = ratios.subspan(first, (index + 1) * ratios.size() / part_count - first);
    const RangeRatio part = summarize_ratios(sizes, noise);
    // Three more tests raise the false-positive rate, so the tolerance for a part is doubled.
    const ChangeKind change =
        sizes.size() < min_sizes_per_third
            ? ChangeKind::inconclusive
            : part.classify(2 * log_tolerance + std::hypot(noise.shared, noise.per_series));
    is_faster |= change == ChangeKind::faster;
    if (result.change == ChangeKind::slower) continue;
    if (change == ChangeKind::slower || (change == ChangeKind::faster && result.change != change)) {
      report(part, change);
    } else if (result.change == ChangeKind::same && std::abs(part.log_speedup) > log_tolerance) {
      report(part, ChangeKind::inconclusive);
    }
  }
  result.is_faster_elsewhere = is_faster && result.change == ChangeKind::slower;
}

bool has_moved(const Threshold& before, const Threshold& after) {
  if (before.verdict == Verdict::undecided || after.verdict == Verdict::undecided) return false;
  // A `stay` run whose range ends below the other run's threshold does not contradict it.
  if (before.verdict != after.verdict)
    return before.verdict == Verdict::stay ? after.high <= before.top : before.high <= after.top;
  if (before.verdict == Verdict::stay) return false;
  return (before.high < after.low && !after.at_or_below) ||
         (after.high < before.low && !before.at_or_below);
}

bool fails_anywhere(const Run& run, SeriesId id) {
  return std::ranges::any_of(run.measurements(id), [&](const auto& measurement) {
    return run.has_failed(id, measurement.first);
  });
}

struct MatchedSeries {
  SeriesChange change;  ///< Not classified yet.
  std::vector<SizeRatio> ratios;
};

/// Unset if `before` has no series comparable to series `id` of `after`.
std::optional<MatchedSeries> match_series(const Run& before, const Run& after, SeriesId id) {
  const std::optional<SeriesId> old = counterpart(after, id, before);
  if (!old) return std::nullopt;
  std::vector<SizeRatio> ratios = compute_ratios(before, *old, after, id);
  const bool newly_fails = fails_anywhere(after, id) && !fails_anywhere(before, *old);
  if (ratios.empty() && !newly_fails) return std::nullopt;

  SeriesChange change{.before = *old,
                      .after = id,
                      .change = ChangeKind::inconclusive,
                      .newly_fails = newly_fails,
                      .threshold_before = compute_threshold(before, *old),
                      .threshold_after = compute_threshold(after, id)};
  change.threshold_moved = change.threshold_before && change.threshold_after &&
                           has_moved(*change.threshold_before, *change.threshold_after);
  return MatchedSeries{std::move(change), std::move(ratios)};
}

}  // namespace

bool corresponds(const Series& a, const Series& b) {
  return a.mode == b.mode && a.impl == b.impl && a.host == b.host && a.reuse == b.reuse &&
         a.options == b.options && a.cold == b.cold;
}

std::string_view get_name(ChangeKind change) {
  return std::array{"same", "faster", "slower", "inconclusive"}[static_cast<std::size_t>(change)];
}

Comparison compare(const Run& before, const Run& after, double tolerance) {
  std::vector<std::optional<MatchedSeries>> matches(after.header().series.size());
  parallel_for_each_index(matches.size(),
                          [&](SeriesId id) { matches[id] = match_series(before, after, id); });
  for (const bool on_gpu : {false, true}) {
    std::vector<MatchedSeries*> group;
    std::vector<double> log_speedups;
    for (std::optional<MatchedSeries>& match : matches) {
      if (!match || match->ratios.empty() || after.series(match->change.after).on_gpu() != on_gpu)
        continue;
      group.push_back(&*match);
      log_speedups.push_back(compute_median_log_speedup(match->ratios));
    }
    const RunNoise noise = estimate_run_noise(before, after, on_gpu, log_speedups);
    for (MatchedSeries* match : group)
      classify_change(match->ratios, std::log1p(tolerance), noise, match->change);
  }

  Comparison comparison;
  std::set<SeriesId> matched;
  for (SeriesId id = 0; id < matches.size(); ++id) {
    if (const std::optional<MatchedSeries>& match = matches[id]) {
      matched.insert(match->change.before);
      comparison.changes.push_back(match->change);
    } else {
      comparison.only_after.push_back(id);
    }
  }
  for (SeriesId id = 0; id < before.header().series.size(); ++id) {
    if (!matched.contains(id)) comparison.only_before.push_back(id);
  }
  return comparison;
}

}  // namespace breakeven
