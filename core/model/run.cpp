#include "core/model/run.hpp"

#include <algorithm>
#include <format>
#include <tuple>

#include "core/model/error.hpp"
#include "core/util/limits.hpp"

namespace breakeven {

Run::Run(RunHeader header) : header_(std::move(header)), index_(header_.series.size()) {
  std::map<std::tuple<std::string, Precision, std::string, Options>, std::size_t> index_by_problem;
  for (SeriesId id = 0; id < index_.size(); ++id) {
    const Problem& problem = series(id).problem;
    const auto [entry, is_new] = index_by_problem.try_emplace(
        {problem.workload, problem.precision, problem.shape.text(), problem.options},
        series_by_problem_.size());
    if (is_new) series_by_problem_.emplace_back();
    series_by_problem_[entry->second].push_back(id);
    index_[id].problem_index = entry->second;
  }
}

void Run::require_point(SeriesId id, std::int64_t size) const {
  if (id >= index_.size()) throw InputError(std::format("the run has no series {}", id));
  const Shape& shape = series(id).problem.shape;
  if (!measurements(id).contains(size) && shape.size_at_least(size) != size) {
    throw InputError(std::format("the shape {} has no size {}", shape.text(), size));
  }
}

void Run::index_measurement(const Measurement& measurement) {
  // Wide enough for any clock, and narrow enough that rates and ratios stay finite.
  const auto is_time = [](double seconds) { return seconds >= 1e-15 && seconds <= 1e9; };
  if (measurement.pass > limits::dimension / 2) throw InputError("a visit's pass is out of range");
  for (const SeriesSamples& reading : measurement.readings) {
    require_point(reading.series, measurement.size);
    if (reading.samples.empty() || !std::ranges::all_of(reading.samples, is_time)) {
      throw InputError("a reading needs samples, and each must be a positive time");
    }
  }
  for (const SeriesSamples& reading : measurement.readings) {
    Index& index = index_[reading.series];
    index.measurements[measurement.size].push_back(events_.size());
    index.skips.erase(measurement.size);
    ++index.revision;
    if (reading.check == VerificationStatus::failed) {
      index.failed.insert(measurement.size);
      has_failed_check_ = true;
    }
  }
  seconds_ = std::max(seconds_, measurement.at);
  last_pass_ = std::max(last_pass_, measurement.pass);
}

void Run::add(Event event) {
  if (const auto* measurement = std::get_if<Measurement>(&event)) {
    index_measurement(*measurement);
    end_.reset();
  } else if (const auto* skip = std::get_if<SkippedPoint>(&event)) {
    require_point(skip->series, skip->size);
    Index& index = index_[skip->series];
    if (!index.measurements.contains(skip->size)) index.skips[skip->size] = *skip;
    ++index.revision;
    end_.reset();
  } else if (const auto* note = std::get_if<RunNote>(&event)) {
    notes_.push_back(note->text);
  } else if (const auto* end = std::get_if<RunEnd>(&event)) {
    end_ = *end;
    seconds_ = std::max(seconds_, end->at);
  } else {
    return;
  }
  events_.push_back(std::move(event));
}

const SeriesSamples* find_samples(const Measurement& measurement, SeriesId id) {
  const auto found = std::ranges::find_if(
      measurement.readings, [id](const SeriesSamples& reading) { return reading.series == id; });
  return found == measurement.readings.end() ? nullptr : &*found;
}

}  // namespace breakeven
