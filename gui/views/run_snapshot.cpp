#include "gui/views/run_snapshot.hpp"

#include <set>

#include "core/analysis/points.hpp"
#include "core/analysis/thresholds.hpp"
#include "core/util/parallel_for.hpp"
#include "gui/views/display_units.hpp"

namespace breakeven::gui {
namespace {

std::vector<Gap> findSkippedRanges(const Run& run, SeriesId id) {
  std::vector<Gap> gaps;
  for (const auto& [size, skip] : run.skips(id)) {
    if (run.measurements(id).contains(size)) continue;
    const bool continues = !gaps.empty() && gaps.back().cause == skip.cause &&
                           run.measurements(id).lower_bound(gaps.back().sizes.to) ==
                               run.measurements(id).lower_bound(size);
    if (!continues) gaps.push_back({skip.cause, {size, size}, skip.reason});
    gaps.back().sizes.to = size;
  }
  return gaps;
}

PointFlag getPointFlag(const Point& point) {
  if (point.check == VerificationStatus::failed) return PointFlag::failed;
  const bool disturbed = point.gpu_state && (point.gpu_state->throttled || point.gpu_state->shared);
  return point.noisy() || disturbed || point.contention > 0 ? PointFlag::noisy : PointFlag::none;
}

Vertex makeVertex(const Point& point, double x, Unit unit) {
  const double fastest = computeSpeed(point, point.low, unit);
  const double slowest = computeSpeed(point, point.high, unit);
  return {x, computeSpeed(point, point.seconds, unit), std::min(fastest, slowest),
          std::max(fastest, slowest), getPointFlag(point)};
}

void plotErrors(SeriesAnalysis& trace) {
  std::vector<Vertex> errors;
  for (const Point& point : trace.points) {
    if (!point.error) continue;
    const double error = *point.error;
    trace.worstError = std::max(trace.worstError.value_or(0), error);
    if (error == 0) ++trace.exactResults;
    if (error == 0 || !std::isfinite(error)) continue;
    errors.push_back(
        {static_cast<double>(point.size), error, error, error,
         point.check == VerificationStatus::failed ? PointFlag::failed : PointFlag::none});
  }
  trace.errors = Vertices(std::move(errors));
}

void plot(SeriesAnalysis& trace, const Series& series) {
  const auto bySize = [&](Unit unit) {
    return makeVertices(trace.points, [=](const Point& point) {
      return makeVertex(point, static_cast<double>(point.size), unit);
    });
  };
  trace.times = bySize(Unit::microseconds);
  trace.rates = bySize(Unit::gflops);
  trace.bandwidths = bySize(Unit::gigabytes);
  trace.itemTimes = bySize(Unit::nanoseconds_per_item);
  plotErrors(trace);
  trace.roofline = makeVertices(trace.points, [&](const Point& point) {
    return makeVertex(point, compute_intensity(series, point.work), Unit::gflops);
  });
  trace.speedups = makeVertices(trace.margins, [](const SpeedupEstimate& margin) {
    const auto toRatio = [](double logarithm) {
      return std::exp(std::clamp(logarithm, -30.0, 30.0));
    };
    return Vertex{static_cast<double>(margin.size), margin.speedup(), toRatio(margin.low()),
                  toRatio(margin.high())};
  });
}

SeriesAnalysis analyzeSeries(const Run& run, SeriesId id, std::size_t revision) {
  SeriesAnalysis trace{revision, compute_points(run, id), findSkippedRanges(run, id),
                       compute_threshold(run, id)};
  if (trace.threshold) trace.margins = estimate_speedups(run, id, trace.threshold->baseline);
  trace.leads = find_style_crossovers(run, run.get_problem_series(id));
  std::erase_if(trace.leads,
                [id](const StyleCrossover& lead) { return lead.threshold.candidate != id; });
  trace.firstSample.push_back(0);
  for (const Point& point : trace.points) {
    trace.ceilings = highest(trace.ceilings, compute_peak_rates(run.series(id), point));
    for (const std::size_t index : run.measurements(id).at(point.size)) {
      const std::vector<double>& samples = find_samples(run.measurement(index), id)->samples;
      trace.samples.insert(trace.samples.end(), samples.begin(), samples.end());
    }
    trace.firstSample.push_back(trace.samples.size());
  }
  plot(trace, run.series(id));
  return trace;
}

}  // namespace

std::span<const double> SeriesAnalysis::samplesOf(std::size_t point) const {
  return {samples.data() + firstSample[point], samples.data() + firstSample[point + 1]};
}

const Point* SeriesAnalysis::pointAt(std::int64_t size) const {
  const auto found = std::ranges::lower_bound(points, size, {}, &Point::size);
  return found != points.end() && found->size == size ? &*found : nullptr;
}

std::vector<std::int64_t> RunSnapshot::reuses(std::size_t problemIndex) const {
  std::set<std::int64_t> values;
  for (const SeriesId id : series_by_problem[problemIndex]) {
    if (series(id).reuse) values.insert(*series(id).reuse);
  }
  return {values.begin(), values.end()};
}

std::size_t RunSnapshot::pointCount() const {
  std::size_t count = 0;
  for (const auto& trace : traces) count += trace->points.size();
  return count;
}

RunSnapshotPtr makeSnapshot(const Run& run, bool fromFile, const RunSnapshot* earlier) {
  RunSnapshot snapshot{earlier ? earlier->header : std::make_shared<const RunHeader>(run.header()),
                       run.series_by_problem(),
                       {},
                       run.notes(),
                       run.end(),
                       fromFile};
  snapshot.peerGroups = group_peers(run);
  snapshot.traces.resize(run.header().series.size());
  const auto analyse = [&](std::size_t at) {
    const std::vector<SeriesId>& problemIndex = run.series_by_problem()[at];
    // Sum the revisions, since a threshold also depends on the problem's other series.
    std::size_t revision = 0;
    for (const SeriesId id : problemIndex) revision += run.revision(id);
    for (const SeriesId id : problemIndex) {
      snapshot.traces[id] =
          earlier && earlier->trace(id).revision == revision
              ? earlier->traces[id]
              : std::make_shared<const SeriesAnalysis>(analyzeSeries(run, id, revision));
    }
  };
  // Parallelize only for a loaded run: a running measurement needs the other cores.
  if (fromFile && earlier == nullptr) {
    parallel_for_each_index(run.series_by_problem().size(), analyse);
  } else {
    for (std::size_t at = 0; at < run.series_by_problem().size(); ++at) analyse(at);
  }
  return std::make_shared<const RunSnapshot>(std::move(snapshot));
}

}  // namespace breakeven::gui
