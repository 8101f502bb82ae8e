#include "core/analysis/drift.hpp"

#include <map>
#include <ranges>
#include <vector>

#include "core/analysis/statistics.hpp"

namespace breakeven {
namespace {

struct PassLogTimes {
  std::vector<int> passes;
  std::vector<double> log_times;
};

/// For each point that was measured in at least three passes, the median of each pass.
std::vector<PassLogTimes> collect_repeated_points(const Run& run, std::span<const SeriesId> ids) {
  constexpr std::size_t min_passes = 3;
  std::vector<PassLogTimes> points;
  for (const SeriesId id : ids) {
    for (const std::vector<std::size_t>& indices : run.measurements(id) | std::views::values) {
      if (indices.size() < min_passes) continue;
      std::map<int, std::vector<double>> samples_by_pass;
      for (const std::size_t index : indices) {
        const Measurement& measurement = run.measurement(index);
        std::ranges::copy(find_samples(measurement, id)->samples,
                          std::back_inserter(samples_by_pass[measurement.pass]));
      }
      if (samples_by_pass.size() < min_passes) continue;
      PassLogTimes& point = points.emplace_back();
      for (const auto& [pass, samples] : samples_by_pass) {
        point.passes.push_back(pass);
        point.log_times.push_back(std::log(median(samples)));
      }
    }
  }
  return points;
}

}  // namespace

double estimate_point_drift(const Run& run, std::span<const SeriesId> ids) {
  std::vector<double> point_drifts;
  for (const PassLogTimes& point : collect_repeated_points(run, ids))
    point_drifts.push_back(estimate_pairwise_scale(point.log_times));
  return point_drifts.empty() ? default_drift : median(point_drifts);
}

double estimate_shared_drift(const Run& run, std::span<const SeriesId> ids) {
  std::map<int, std::vector<double>> residuals_by_pass;
  double degrees_of_freedom = 0;
  for (const auto& [passes, log_times] : collect_repeated_points(run, ids)) {
    const double mean = compute_winsorized_moments(log_times).mean;
    for (const auto [pass, log_time] : std::views::zip(passes, log_times))
      residuals_by_pass[pass].push_back(log_time - mean);
    degrees_of_freedom += static_cast<double>(passes.size() - 1);
  }
  if (residuals_by_pass.empty()) return default_drift;
  double sum_of_squares = 0;
  for (const std::vector<double>& residuals : residuals_by_pass | std::views::values)
    sum_of_squares += static_cast<double>(residuals.size()) * std::pow(median(residuals), 2);
  return std::sqrt(sum_of_squares / degrees_of_freedom);
}

}  // namespace breakeven
