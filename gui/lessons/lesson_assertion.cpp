#include "gui/lessons/lesson_assertion.hpp"

#include <cmath>

#include "core/model/error.hpp"
#include "core/report/format.hpp"
#include "core/util/units.hpp"
#include "gui/views/result_summary.hpp"

namespace breakeven::gui {
namespace {

SeriesId seriesMatching(const SeriesFilter& pattern, const RunSnapshot& run) {
  const auto fits = [](const auto& requested, const auto& value) {
    return !requested || requested == value;
  };
  for (SeriesId id = 0; id < run.traces.size(); ++id) {
    const Series& series = run.series(id);
    if (fits(pattern.workload, series.problem.workload) &&
        fits(pattern.shape, series.problem.shape) &&
        fits(pattern.precision, series.problem.precision) && fits(pattern.mode, series.mode) &&
        fits(pattern.impl, series.impl) && fits(pattern.host, series.host) &&
        fits(pattern.reuse, series.reuse) &&
        (!pattern.style ||
         (is_communication(series.problem) && pattern.style == get_comm_benchmark(series).style))) {
      return id;
    }
  }
  std::string names;
  for (const Series& series : run.header->series) append(names, format_series(series), "; ");
  throw InputError("the step's evidence names a series that its plan does not have; it has " +
                   names);
}

std::string sizesAround(std::int64_t size, const SeriesAnalysis& trace) {
  std::string below;
  std::string above;
  for (const Point& point : trace.points) {
    if (point.check == VerificationStatus::failed) continue;
    if (point.size < size) below = std::to_string(point.size);
    if (point.size > size && above.empty()) above = std::to_string(point.size);
  }
  append(below, above, " or ");
  return below;
}

double figureOf(const LessonAssertion& evidence, const SeriesFilter& pattern,
                const RunSnapshot& run) {
  const SeriesId id = seriesMatching(pattern, run);
  const SeriesAnalysis& trace = run.trace(id);
  if (evidence.figure == LessonAssertion::Metric::threshold) {
    if (!trace.threshold) throw InputError("the step's evidence names a series with no threshold");
    return trace.threshold->verdict == Verdict::offload ? static_cast<double>(trace.threshold->size)
                                                        : std::numeric_limits<double>::infinity();
  }
  for (const Point& point : trace.points) {
    if (point.size != pattern.size || point.check == VerificationStatus::failed) continue;
    if (evidence.figure == LessonAssertion::Metric::time) return point.seconds;
    if (evidence.figure == LessonAssertion::Metric::speed)
      return point.work.in(find_workload(run.series(id).problem.workload).unit, point.seconds);
    if (evidence.figure == LessonAssertion::Metric::error) {
      if (!point.error)
        throw InputError("the step's evidence names a series with no measured error");
      return *point.error;
    }
    if (!point.split) throw InputError("the step's evidence names a series with no transfers");
    const double transfers = point.split->upload + point.split->download;
    return 100 * transfers / (transfers + point.split->compute);
  }
  std::string message = "the step has no sound point at size " + std::to_string(pattern.size);
  append(message, sizesAround(pattern.size, trace), "; try ");
  throw InputError(message);
}

std::string wordsFor(const LessonAssertion& evidence, double value) {
  if (!std::isfinite(value)) return "beyond the range";
  if (evidence.over || evidence.figure == LessonAssertion::Metric::speed)
    return format_number(value);
  if (evidence.figure == LessonAssertion::Metric::error) return format_relative_error(value);
  if (evidence.figure == LessonAssertion::Metric::time) return format_seconds(value);
  return std::to_string(std::llround(value));
}

}  // namespace

AssertionResult evaluateAssertion(const LessonAssertion& evidence, const RunSnapshot& run) {
  double value = figureOf(evidence, evidence.of, run);
  if (evidence.over) value /= figureOf(evidence, *evidence.over, run);
  return {wordsFor(evidence, value), evidence.expected.contains(value)};
}

}  // namespace breakeven::gui
