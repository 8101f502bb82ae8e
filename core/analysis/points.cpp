#include "core/analysis/points.hpp"

#include <algorithm>
#include <cmath>

#include "core/analysis/statistics.hpp"
#include "core/analysis/time_estimate.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {

std::optional<GpuState> find_gpu_state(const Run& run, SeriesId id, std::int64_t size) {
  std::optional<GpuState> merged;
  for (const std::size_t index : run.measurements(id).at(size)) {
    const std::optional<GpuState>& state = find_samples(run.measurement(index), id)->gpu_state;
    if (!state) continue;
    const bool was_shared = merged && merged->shared;
    if (!merged || (state->throttled && !merged->throttled)) merged = state;
    merged->shared = was_shared || state->shared;
  }
  return merged;
}

Point compute_point(const Run& run, SeriesId id, std::int64_t size) {
  const TimeEstimate time = estimate_time(run, id, size);
  Point point{.size = size,
              .dims = run.series(id).problem.shape.dims(size),
              .seconds = time.seconds,
              .low = time.low,
              .high = time.high,
              .samples = time.sample_count,
              .gpu_state = find_gpu_state(run, id, size),
              .work = compute_operation_counts(run.series(id), size),
              .stall_count = time.stall_count,
              .contention = time.contention};
  for (const std::size_t index : run.measurements(id).at(size)) {
    const SeriesSamples& reading = *find_samples(run.measurement(index), id);
    if (reading.check > point.check) {
      point.check = reading.check;
      point.fault = reading.fault;
    }
    if (!point.split) point.split = reading.split;
    if (!point.error) point.error = reading.error;
    if (point.timeline.empty()) point.timeline = reading.timeline;
  }
  return point;
}

std::vector<Point> compute_points(const Run& run, SeriesId id) {
  std::vector<Point> points;
  for (const auto& [size, indices] : run.measurements(id))
    points.push_back(compute_point(run, id, size));
  return points;
}

Point blend(const Point& a, const Point& b, const std::function<double(double, double)>& mix) {
  Point point = a;
  point.seconds = mix(a.seconds, b.seconds);
  point.low = mix(a.low, b.low);
  point.high = mix(a.high, b.high);
  point.samples = point.stall_count = 0;
  point.check = VerificationStatus::unchecked;
  point.split.reset();
  point.gpu_state.reset();
  point.timeline.clear();
  point.error = a.error && b.error ? std::optional(mix(*a.error, *b.error)) : std::nullopt;
  if (a.split && b.split) {
    point.split = {mix(a.split->upload, b.split->upload), mix(a.split->compute, b.split->compute),
                   mix(a.split->download, b.split->download)};
  }
  return point;
}

std::optional<Point> interpolate_point(const Run& run, SeriesId id, std::int64_t size) {
  const Run::MeasurementsBySize& measurements = run.measurements(id);
  const auto next = measurements.lower_bound(size);
  if (next == measurements.end() || (next == measurements.begin() && next->first != size))
    return std::nullopt;
  Point above = compute_point(run, id, next->first);
  if (above.check == VerificationStatus::failed) return std::nullopt;
  if (above.size == size) return above;
  const Point below = compute_point(run, id, std::prev(next)->first);
  if (below.check == VerificationStatus::failed) return std::nullopt;

  const double share = log_ratio(size, below.size) / log_ratio(above.size, below.size);
  Point point = blend(below, above, [share](double a, double b) {
    return std::pow(a, 1 - share) * std::pow(b, share);
  });
  // The interpolation error of a curve a + b size^3, whose second derivative on log-log axes is at
  // most 9/4.
  const double gap = log_ratio(above.size, below.size);
  const double error = std::min(9.0 / 8 * gap * gap * share * (1 - share),
                                std::abs(std::log(above.seconds / below.seconds)));
  point.low /= std::exp(error);
  point.high *= std::exp(error);
  point.size = size;
  point.dims = run.series(id).problem.shape.dims(size);
  point.work = compute_operation_counts(run.series(id), size);
  return point;
}

}  // namespace breakeven
