#include "core/analysis/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace breakeven {

double quantile(std::span<const double> sorted, double fraction) {
  const double position = fraction * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   position - std::floor(position));
}

double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  if (values.size() % 2 == 1) return *middle;
  return std::midpoint(*std::max_element(values.begin(), middle), *middle);
}

Interval median_interval(std::span<const double> sorted) {
  // The number of values below the median is binomial; this is its normal approximation.
  const auto count = static_cast<double>(sorted.size());
  const auto trimmed =
      static_cast<std::size_t>(std::max(0.0, count / 2 - 0.98 * std::sqrt(count) - 0.5));
  return {sorted[trimmed], sorted[sorted.size() - 1 - trimmed]};
}

WinsorizedMoments compute_winsorized_moments(std::span<const double> values) {
  std::vector<double> work(values.begin(), values.end());
  const double middle = median(work);
  for (double& value : work) value = std::abs(value - middle);
  // Three standard deviations of a normal distribution, in median absolute deviations.
  const double reach = 3 * 1.4826 * median(work);
  for (std::size_t i = 0; i < work.size(); ++i) {
    work[i] = std::clamp(values[i], middle - reach, middle + reach);
  }
  const auto count = static_cast<double>(work.size());
  const double mean = std::accumulate(work.begin(), work.end(), 0.0) / count;
  double squares = 0;
  for (const double value : work) squares += (value - mean) * (value - mean);
  return {mean, std::sqrt(squares / std::max(count - 1, 1.0))};
}

double estimate_pairwise_scale(std::span<const double> values) {
  // Only values within `window` positions are paired, so the cost is linear in the number of
  // passes.
  constexpr std::size_t window = 32;
  std::vector<double> distances;
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (std::size_t j = i + 1; j < std::min(values.size(), i + window); ++j) {
      distances.push_back(std::abs(values[i] - values[j]));
    }
  }
  return distances.empty() ? 0 : median(std::move(distances)) / 0.954;
}

// The t-test's mixture martingale with a normal prior on the effect size. By Ville's inequality,
// the probability that it ever exceeds 1/alpha is at most alpha.
double compute_confidence_sequence_half_width(std::size_t count, double deviation) {
  constexpr double alpha = 0.05;
  constexpr double prior_precision = 0.25;
  const auto n = static_cast<double>(count);
  const double total = n + prior_precision;
  const double root = std::pow(alpha * alpha * prior_precision / total, 1 / n);
  const double denominator = root * total - prior_precision;
  if (denominator <= 0) return std::numeric_limits<double>::infinity();
  return deviation * std::sqrt((n - 1) / n * total * (1 - root) / denominator);
}

}  // namespace breakeven
