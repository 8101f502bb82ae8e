#include "core/analysis/thresholds.hpp"

#include <algorithm>
#include <cmath>

#include "core/analysis/points.hpp"
#include "core/analysis/statistics.hpp"

namespace breakeven {
namespace {

using SpeedupEstimates = std::span<const SpeedupEstimate>;

/// The index after the last estimate that satisfies `test`; 0 if none does.
template <class Test>
std::size_t after_last(SpeedupEstimates speedups, Test test) {
  return static_cast<std::size_t>(speedups.rend() -
                                  std::find_if(speedups.rbegin(), speedups.rend(), test));
}

/// The index of the first estimate from `start` on that satisfies `test`; the count if none does.
template <class Test>
std::size_t first_from(SpeedupEstimates speedups, std::size_t start, Test test) {
  return static_cast<std::size_t>(
      std::find_if(speedups.begin() + static_cast<std::ptrdiff_t>(start), speedups.end(), test) -
      speedups.begin());
}

/// The index in `first..last` that best separates a slower candidate below from a faster one above.
std::size_t best_divide(SpeedupEstimates speedups, std::size_t first, std::size_t last) {
  std::size_t best = first;
  double sum = 0;
  double min_sum = 0;
  for (std::size_t i = first; i < last; ++i) {
    const double scale = std::min(speedups[i].radius, 1.0);
    sum += std::clamp((speedups[i].log_speedup - log_min_significant_speedup) / scale, -1.0, 1.0);
    if (sum < min_sum) {
      min_sum = sum;
      best = i + 1;
    }
  }
  return best;
}

std::int64_t size_after(const Shape& shape, std::int64_t size) {
  return shape.size_at_least(size + 1).value_or(size);
}

/// The first size at which the log-log interpolation between the estimates at `index - 1` and
/// `index` reaches `min_significant_speedup`.
std::int64_t crossing_before(SpeedupEstimates speedups, std::size_t index, const Shape& shape) {
  const SpeedupEstimate& above = speedups[index];
  if (index == 0) return above.size;
  const SpeedupEstimate& below = speedups[index - 1];
  const double rise = above.log_speedup - below.log_speedup;
  const double share =
      rise > 0 ? std::clamp((log_min_significant_speedup - below.log_speedup) / rise, 0.0, 1.0) : 1;
  const double size =
      static_cast<double>(below.size) * std::exp(share * log_ratio(above.size, below.size));
  const auto whole =
      std::clamp(static_cast<std::int64_t>(std::ceil(size)), below.size + 1, above.size);
  return shape.size_at_least(whole).value_or(above.size);
}

/// The start of the final range of sizes in which the candidate is faster. The last estimate must
/// satisfy `wins()`.
std::int64_t find_range_start(SpeedupEstimates speedups, const Shape& shape) {
  const std::size_t after_loss = after_last(speedups, std::mem_fn(&SpeedupEstimate::loses));
  const std::size_t win = first_from(speedups, after_loss, std::mem_fn(&SpeedupEstimate::wins));
  return crossing_before(speedups, best_divide(speedups, after_loss, win), shape);
}

/// The lower confidence bound of the threshold: uncertain sizes count in favor of the candidate.
std::int64_t earliest_start(SpeedupEstimates speedups, const Shape& shape) {
  const std::size_t after_loss = after_last(speedups, std::mem_fn(&SpeedupEstimate::loses));
  const std::size_t may_win = first_from(speedups, after_loss, [](const SpeedupEstimate& margin) {
    return margin.center + margin.radius > log_min_significant_speedup;
  });
  return may_win == 0 ? speedups.front().size : size_after(shape, speedups[may_win - 1].size);
}

/// The upper confidence bound of the threshold: uncertain sizes count in favor of the baseline. A
/// tie with a nearly significant slowdown may be significant in the next run, so the bound lies
/// above it.
std::int64_t latest_start(SpeedupEstimates speedups) {
  const std::size_t after_loss = after_last(speedups, [](const SpeedupEstimate& margin) {
    return margin.center - 0.5 * margin.radius < -log_min_significant_speedup;
  });
  return speedups[first_from(speedups, after_loss, std::mem_fn(&SpeedupEstimate::wins))].size;
}

/// Among many sizes one will test as faster by chance, so the final range needs an estimate that
/// exceeds `min_significant_speedup` by `min_radii` half-widths.
bool ends_in_significant_range(SpeedupEstimates speedups) {
  constexpr double min_radii = 1.7;
  const SpeedupEstimates final_range =
      speedups.subspan(after_last(speedups, std::mem_fn(&SpeedupEstimate::loses)));
  return speedups.back().wins() &&
         std::ranges::any_of(final_range, [](const SpeedupEstimate& margin) {
           return margin.center - min_radii * margin.radius > log_min_significant_speedup;
         });
}

}  // namespace

Threshold estimate_threshold(SpeedupEstimates speedups, const Shape& shape) {
  const SpeedupEstimate& top = speedups.back();
  Threshold threshold{.top = top.size, .top_speedup = top.speedup()};
  const auto stalled_count = std::ranges::count(speedups, true, &SpeedupEstimate::has_stalls);
  threshold.has_bimodal_timings = stalled_count > 1 && 5 * stalled_count > std::ssize(speedups);
  if (ends_in_significant_range(speedups)) {
    threshold.verdict = Verdict::offload;
    threshold.size = find_range_start(speedups, shape);
    threshold.low = std::min(earliest_start(speedups, shape), threshold.size);
    threshold.high = latest_start(speedups);
    threshold.at_or_below = threshold.size == speedups.front().size;
    speedups = speedups.first(after_last(speedups, std::mem_fn(&SpeedupEstimate::loses)));
  } else if (top.loses()) {
    threshold.verdict = Verdict::stay;
  }
  while (!(speedups = speedups.first(after_last(speedups, std::mem_fn(&SpeedupEstimate::wins))))
              .empty()) {
    if (ends_in_significant_range(speedups)) {
      threshold.earlier.push_back({find_range_start(speedups, shape), speedups.back().size});
    }
    speedups = speedups.first(after_last(speedups, std::mem_fn(&SpeedupEstimate::loses)));
  }
  std::ranges::reverse(threshold.earlier);
  return threshold;
}

std::optional<SeriesId> find_baseline(const Run& run, SeriesId candidate) {
  std::vector<SeriesId> cpu_series_ids;
  for (const SeriesId id : run.get_problem_series(candidate)) {
    const Series& other_series = run.series(id);
    if (!other_series.on_gpu() && other_series.shares_reuse_with(run.series(candidate)) &&
        !run.measurements(id).empty()) {
      cpu_series_ids.push_back(id);
    }
  }
  if (cpu_series_ids.empty()) return std::nullopt;
  // The verdict applies to the top of the range, so two CPU series are ranked at the largest size
  // that they have in common.
  return *std::ranges::min_element(cpu_series_ids, [&run](SeriesId a, SeriesId b) {
    for (auto measurement = run.measurements(a).rbegin(); measurement != run.measurements(a).rend();
         ++measurement) {
      if (const auto margin = estimate_speedup(run, a, b, measurement->first))
        return margin->log_speedup > 0;
    }
    return false;
  });
}

std::optional<Threshold> compute_threshold(const Run& run, SeriesId candidate, SeriesId baseline) {
  const std::vector<SpeedupEstimate> speedups = estimate_speedups(run, candidate, baseline);
  if (speedups.empty()) return std::nullopt;
  Threshold threshold = estimate_threshold(speedups, run.series(candidate).problem.shape);
  threshold.candidate = candidate;
  threshold.baseline = baseline;
  if (threshold.verdict != Verdict::undecided) {
    const SeriesId loser = threshold.verdict == Verdict::offload ? baseline : candidate;
    for (const auto& [size, skip] : run.skips(loser)) {
      if (size > threshold.top && skip.cause == SkipCause::lost) threshold.extrapolated_to = size;
    }
  }
  return threshold;
}

std::optional<Threshold> compute_threshold(const Run& run, SeriesId candidate) {
  if (!run.series(candidate).on_gpu()) return std::nullopt;
  const auto baseline = find_baseline(run, candidate);
  return baseline ? compute_threshold(run, candidate, *baseline) : std::nullopt;
}

PointPair find_deciding_points(const Run& run, const Threshold& threshold) {
  std::int64_t size = threshold.top;
  if (threshold.verdict == Verdict::offload) {
    auto measurement = run.measurements(threshold.candidate).lower_bound(threshold.size);
    while (!estimate_speedup(run, threshold.candidate, threshold.baseline, measurement->first))
      ++measurement;
    size = measurement->first;
  }
  return {compute_point(run, threshold.candidate, size),
          compute_point(run, threshold.baseline, size)};
}

std::vector<Threshold> compute_thresholds(const Run& run) {
  std::vector<Threshold> thresholds;
  for (SeriesId id = 0; id < run.header().series.size(); ++id) {
    if (auto threshold = compute_threshold(run, id)) thresholds.push_back(std::move(*threshold));
  }
  return thresholds;
}

}  // namespace breakeven
