#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace breakeven {

/// The signed distance from size `b` to size `a` on a logarithmic axis.
inline double log_ratio(std::int64_t a, std::int64_t b) {
  return std::log(static_cast<double>(a) / static_cast<double>(b));
}

// The functions below require at least one value.

/// The value below which `fraction` of the ascending `sorted` lie, interpolated.
double quantile(std::span<const double> sorted, double fraction);
double median(std::vector<double> values);

struct Interval {
  double low = 0;
  double high = 0;
};

/// A distribution-free 95% confidence interval for the median; with five values, its coverage is
/// 94%.
Interval median_interval(std::span<const double> sorted);

/// The mean and standard deviation after clamping outliers to three robust standard deviations from
/// the median.
struct WinsorizedMoments {
  double mean = 0;
  double deviation = 0;
};
WinsorizedMoments compute_winsorized_moments(std::span<const double> values);

/// Estimates the standard deviation from the median pairwise distance. Suitable for small samples.
double estimate_pairwise_scale(std::span<const double> values);

/// The half-width of a 95% confidence sequence for the mean of `count` values. It is valid at all
/// counts simultaneously, so sampling may stop after any value.
double compute_confidence_sequence_half_width(std::size_t count, double deviation);

}  // namespace breakeven
