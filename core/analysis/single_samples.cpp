#include "core/analysis/single_samples.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/analysis/statistics.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {
namespace {

/// Sizes within this log distance of a size are pooled as its replicates.
constexpr double max_pooled_distance = 0.1;
constexpr std::size_t max_pooled_per_side = 12;
/// All samples of a size are taken at one time, so drift cannot be estimated from them.
constexpr double assumed_drift = 0.1;
/// The standard deviation of a log speed-up, where too few sizes exist to estimate it.
constexpr double assumed_noise = 0.15;
constexpr std::size_t min_sizes_for_noise = 7;
constexpr std::size_t noise_window = 16;
/// A time that exceeds the prediction from neighboring sizes by this factor may be a stall.
constexpr double suspect_factor = 1.5;
constexpr std::size_t envelope_window = 4;

struct SizeAxis {
  std::vector<double> log_sizes;
  std::vector<double> log_costs;  ///< Logarithms of `OperationCounts::effort()`.

  double interpolate(std::span<const double> values, std::size_t below, std::size_t index,
                     std::size_t above) const {
    return std::lerp(values[below], values[above],
                     (log_sizes[index] - log_sizes[below]) / (log_sizes[above] - log_sizes[below]));
  }
};

/// For each size, the logarithm of the factor by which it may have stalled; 0 for most. Without a
/// stall, time does not fall with size, grows no faster than the work, and is smooth.
std::vector<double> find_suspected_stalls(const SizeAxis& axis, std::span<const double> log_times) {
  std::vector<double> excesses(log_times.size());
  double min_larger = HUGE_VAL;
  for (std::size_t index = log_times.size(); index-- > 0;) {
    double bound = min_larger;
    for (std::size_t below = index - std::min(index, envelope_window); below < index; ++below) {
      bound = std::min(bound, log_times[below] + axis.log_costs[index] - axis.log_costs[below]);
      for (std::size_t above = index + 1;
           above < log_times.size() && above - below <= envelope_window; ++above)
        bound = std::min(bound, axis.interpolate(log_times, below, index, above));
    }
    if (const double excess = log_times[index] - bound; excess > std::log(suspect_factor))
      excesses[index] = excess;
    min_larger = std::min(min_larger, log_times[index]);
  }
  return excesses;
}

/// The standard deviation of `values` near `index`, from the residuals against each one's two
/// neighbors, which a slope does not affect.
double estimate_noise(const SizeAxis& axis, std::span<const double> values, std::size_t index) {
  if (values.size() < min_sizes_for_noise) return assumed_noise;
  const std::size_t last =
      std::min(std::max(index, noise_window) + noise_window, values.size() - 1);
  std::vector<double> residuals;
  for (std::size_t i = last - std::min(last, 2 * noise_window) + 1; i < last; ++i)
    residuals.push_back(std::abs(values[i] - axis.interpolate(values, i - 1, i, i + 1)));
  // From the median absolute residual, whose variance is 1.5 times that of one value.
  return 1.4826 * median(std::move(residuals)) / std::sqrt(1.5);
}

/// The numbers of sizes below and above `index` that can be pooled as its replicates.
std::pair<std::size_t, std::size_t> count_near_sizes(const SizeAxis& axis, std::size_t index) {
  const auto center = axis.log_sizes.begin() + static_cast<std::ptrdiff_t>(index);
  const auto first = std::ranges::lower_bound(axis.log_sizes, *center - max_pooled_distance);
  const auto end = std::ranges::upper_bound(axis.log_sizes, *center + max_pooled_distance);
  return {std::min<std::size_t>(center - first, max_pooled_per_side),
          std::min<std::size_t>(end - center - 1, max_pooled_per_side)};
}

}  // namespace

void fit_intervals_from_neighbors(std::span<SizeComparison> comparisons, const Series& series) {
  const auto has_interval = [](const SizeComparison& comparison) {
    return std::isfinite(comparison.margin.radius);
  };
  if (std::ranges::all_of(comparisons, has_interval)) return;

  SizeAxis axis;
  std::vector<double> candidate_log_times;
  std::vector<double> baseline_log_times;
  std::vector<double> plotted;
  for (const auto& [margin, candidate, baseline] : comparisons) {
    axis.log_sizes.push_back(log_ratio(margin.size, 1));
    axis.log_costs.push_back(std::log1p(compute_operation_counts(series, margin.size).effort()));
    candidate_log_times.push_back(std::log(candidate.seconds));
    baseline_log_times.push_back(std::log(baseline.seconds));
    plotted.push_back(margin.log_speedup);
  }
  const std::vector<double> candidate_stalls = find_suspected_stalls(axis, candidate_log_times);
  const std::vector<double> baseline_stalls = find_suspected_stalls(axis, baseline_log_times);
  std::vector<double> corrected = plotted;
  for (std::size_t i = 0; i < corrected.size(); ++i)
    corrected[i] += candidate_stalls[i] - baseline_stalls[i];

  double noise = 0;
  for (std::size_t index = 0; index < comparisons.size(); ++index) {
    constexpr std::size_t noise_stride = 8;
    if (index % noise_stride == 0)
      noise = estimate_noise(axis, corrected, index + noise_stride / 2);
    if (has_interval(comparisons[index])) continue;
    // Pool equally many sizes on each side, so that the slope cancels.
    const auto [below, above] = count_near_sizes(axis, index);
    const std::size_t per_side = std::min(below, above);
    const std::size_t count = 2 * per_side + 1;
    const auto pool = [](std::span<const double> values, std::size_t first, std::size_t length) {
      const auto window = values.subspan(first, length);
      return median({window.begin(), window.end()});
    };
    // A suspected stall may be a real discontinuity, so the interval covers the values with and
    // without correction. At an end of the range, it also covers the one-sided pool.
    const auto [low, high] = std::minmax({pool(plotted, index - per_side, count),
                                          pool(corrected, index - per_side, count),
                                          pool(plotted, index - below, below + 1 + above)});
    SpeedupEstimate& margin = comparisons[index].margin;
    margin.center = std::midpoint(low, high);
    // 2.5 is 1.96 times 1.25, the standard error of a median over that of a mean.
    margin.radius = (high - low) / 2 +
                    std::hypot(2.5 * noise / std::sqrt(static_cast<double>(count)), assumed_drift);
    margin.has_stalls |=
        std::exp(std::max(candidate_stalls[index], baseline_stalls[index])) > stall_factor;
  }
}

}  // namespace breakeven
