#include "core/measure/recorded_instance.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>

#include "core/analysis/drift.hpp"
#include "core/analysis/points.hpp"
#include "core/model/error.hpp"

namespace breakeven {
namespace {

constexpr double min_recording_drift = 0.01;

class RecordedInstance final : public BenchmarkInstance {
 public:
  explicit RecordedInstance(Point point) : point_(std::move(point)) {}

  PointVerification verify() override { return {point_.check, {}, point_.error}; }
  double sample() override { return point_.seconds; }
  std::optional<TimeBreakdown> split() override { return point_.split; }
  Timeline timeline() override { return point_.timeline; }
  double get_uncertainty() const override {
    return std::min(max_uncertainty,
                    std::log(std::max(point_.high / point_.seconds, point_.seconds / point_.low)));
  }

 private:
  Point point_;
};

PointUnavailableError not_recorded(std::string_view what) {
  return {SkipCause::not_recorded, std::format("the recording does not have this {}", what)};
}

Point point_or_throw(const Run& recording, SeriesId id, std::int64_t size) {
  auto point = interpolate_point(recording, id, size);
  if (!point) throw not_recorded("size");
  // Most points were measured in one pass, so their intervals omit the drift between passes.
  const double drift =
      std::max(min_recording_drift, 1.96 * estimate_point_drift(recording, {&id, 1}));
  point->low = point->seconds / std::exp(std::hypot(std::log(point->seconds / point->low), drift));
  point->high =
      point->seconds * std::exp(std::hypot(std::log(point->high / point->seconds), drift));
  return *point;
}

/// The series of a recorded problem, and the size at which it has the requested dimensions.
struct RecordedProblem {
  const std::vector<SeriesId>* ids = nullptr;
  std::int64_t size = 0;
};

/// Prefers `problem` itself to another shape with the same dimensions.
RecordedProblem find_recorded_problem(const Run& recording, Problem problem, std::int64_t size) {
  const Shape shape = problem.shape;
  const Dims dims = shape.dims(size);
  RecordedProblem found;
  for (const std::vector<SeriesId>& ids : recording.series_by_problem()) {
    const Problem& recorded = recording.series(ids.front()).problem;
    problem.shape = recorded.shape;
    if (recorded != problem) continue;
    if (recorded.shape == shape) return {&ids, size};
    if (const auto equivalent = recorded.shape.find_size(dims); equivalent && found.ids == nullptr)
      found = {&ids, *equivalent};
  }
  if (found.ids == nullptr)
    throw not_recorded("combination of workload, precision, shape and options");
  return found;
}

}  // namespace

Point recorded_point(const Run& recording, const Series& series, std::int64_t requested_size) {
  const auto [ids, size] = find_recorded_problem(recording, series.problem, requested_size);
  std::map<std::int64_t, SeriesId> by_reuse;
  for (const SeriesId id : *ids) {
    const Series& other = recording.series(id);
    if (other.mode == series.mode && other.impl == series.impl && other.host == series.host &&
        other.options == series.options && other.cold == series.cold) {
      by_reuse.emplace(other.reuse.value_or(0), id);
    }
  }
  if (by_reuse.empty()) throw not_recorded("mode, kind of host memory or state of the caches");

  const std::int64_t reuse = series.reuse.value_or(0);
  const auto above = by_reuse.lower_bound(reuse);
  if (above != by_reuse.end() && (above->first == reuse || reuse == 0))
    return point_or_throw(recording, above->second, size);
  if (above == by_reuse.begin() || above == by_reuse.end()) throw not_recorded("reuse");
  const auto below = std::prev(above);
  // An iteration takes a fixed time plus a time per call, so seconds per call are linear in
  // 1/reuse.
  const auto inverse = [](std::int64_t count) { return 1 / static_cast<double>(count); };
  const double share =
      (inverse(reuse) - inverse(below->first)) / (inverse(above->first) - inverse(below->first));
  return blend(point_or_throw(recording, below->second, size),
               point_or_throw(recording, above->second, size),
               [share](double a, double b) { return std::lerp(a, b, share); });
}

std::unique_ptr<BenchmarkInstance> make_recorded_instance(const Run* recording,
                                                          const Series& series, std::int64_t size) {
  if (recording == nullptr)
    throw MeasurementError("this run takes series from a recording, and none was given");
  return std::make_unique<RecordedInstance>(recorded_point(*recording, series, size));
}

}  // namespace breakeven
