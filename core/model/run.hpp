#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/model/event.hpp"

namespace breakeven {

/// A header and the events that followed it, indexed by series and size.
class Run {
 public:
  /// For each measured size, the indices of its measurements in `events()`.
  using MeasurementsBySize = std::map<std::int64_t, std::vector<std::size_t>>;

  explicit Run(RunHeader header);

  /// Discards `Progress` events. Throws InputError if `event` is inconsistent with the header.
  void add(Event event);

  const RunHeader& header() const { return header_; }
  const Series& series(SeriesId id) const { return header_.series[id]; }
  const std::vector<Event>& events() const { return events_; }

  /// The series of each problem, in the header's order.
  const std::vector<std::vector<SeriesId>>& series_by_problem() const { return series_by_problem_; }
  const std::vector<SeriesId>& get_problem_series(SeriesId id) const {
    return series_by_problem_[index_[id].problem_index];
  }

  const MeasurementsBySize& measurements(SeriesId id) const { return index_[id].measurements; }
  const Measurement& measurement(std::size_t index) const {
    return std::get<Measurement>(events_[index]);
  }
  const std::map<std::int64_t, SkippedPoint>& skips(SeriesId id) const { return index_[id].skips; }
  bool has_failed(SeriesId id, std::int64_t size) const { return index_[id].failed.contains(size); }
  /// Increases with each event of series `id`, so that views can detect stale results.
  std::size_t revision(SeriesId id) const { return index_[id].revision; }

  const std::vector<std::string>& notes() const { return notes_; }
  /// Unset while the run is in progress, and for a file whose writer was killed.
  const std::optional<RunEnd>& end() const { return end_; }
  Outcome get_outcome() const { return end_ ? end_->outcome : Outcome::interrupted; }
  /// The time of the latest event, in seconds since the start of the run.
  double seconds() const { return seconds_; }
  int last_pass() const { return last_pass_; }
  bool has_failed_check() const { return has_failed_check_; }

 private:
  struct Index {
    std::size_t problem_index = 0;
    std::size_t revision = 0;
    MeasurementsBySize measurements;
    std::map<std::int64_t, SkippedPoint> skips;
    std::set<std::int64_t> failed;
  };

  void require_point(SeriesId id, std::int64_t size) const;
  void index_measurement(const Measurement& measurement);

  RunHeader header_;
  std::vector<Event> events_;
  std::vector<std::vector<SeriesId>> series_by_problem_;
  std::vector<Index> index_;
  std::vector<std::string> notes_;
  std::optional<RunEnd> end_;
  double seconds_ = 0;
  int last_pass_ = 0;
  bool has_failed_check_ = false;
};

/// Returns null if `measurement` has no samples of series `id`.
const SeriesSamples* find_samples(const Measurement& measurement, SeriesId id);

}  // namespace breakeven
