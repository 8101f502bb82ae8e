#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/analysis/outliers.hpp"
#include "core/analysis/peak_rates.hpp"
#include "core/analysis/speedup_estimates.hpp"
#include "core/analysis/style_crossovers.hpp"
#include "core/model/point.hpp"
#include "core/model/run.hpp"
#include "core/model/threshold.hpp"
#include "gui/plot/vertices.hpp"

namespace breakeven::gui {

/// Consecutive sizes that were skipped for the same cause.
struct Gap {
  SkipCause cause = SkipCause::unsupported;
  SizeRange sizes;
  std::string reason;  ///< Skip reason of the first size.
};

/// The analysis results of one series.
struct SeriesAnalysis {
  std::size_t revision = 0;
  std::vector<Point> points;
  std::vector<Gap> gaps;
  std::optional<Threshold> threshold;
  std::vector<SpeedupEstimate> margins;  ///< Against the threshold's baseline.
  PeakRates ceilings;
  std::optional<double> worstError;
  std::size_t exactResults = 0;
  std::vector<double> samples;           ///< Concatenated in the order of `points`.
  std::vector<std::size_t> firstSample;  ///< Each point's offset in `samples`, then the end.

  Vertices times;       ///< Seconds by size, one vertex per point.
  Vertices rates;       ///< GFLOP/s by size.
  Vertices bandwidths;  ///< GB/s by size.
  Vertices itemTimes;   ///< Nanoseconds per item by size.
  Vertices errors;      ///< Relative error by size, for points where it is positive.
  Vertices roofline;    ///< GFLOP/s by flops per byte.
  Vertices speedups;    ///< Speed-up by size, one vertex per element of `margins`.

  std::vector<StyleCrossover> leads;  ///< Crossovers of this MPI style with the others.

  std::span<const double> samplesOf(std::size_t point) const;
  /// Null if the size was not measured.
  const Point* pointAt(std::int64_t size) const;
};

/// An immutable analysis of a run at one time. The measuring thread builds it, so the GUI thread
/// only draws it.
struct RunSnapshot {
  std::shared_ptr<const RunHeader> header;
  std::vector<std::vector<SeriesId>> series_by_problem;
  std::vector<std::shared_ptr<const SeriesAnalysis>> traces;
  std::vector<std::string> notes;
  std::optional<RunEnd> end;
  bool fromFile = false;              ///< If true, loaded from a file rather than measured now.
  std::vector<PeerGroup> peerGroups;  ///< Empty unless the run is a survey.

  const Series& series(SeriesId id) const { return header->series[id]; }
  const SeriesAnalysis& trace(SeriesId id) const { return *traces[id]; }
  const Problem& problem(std::size_t problemIndex) const {
    return series(series_by_problem[problemIndex].front()).problem;
  }
  /// The reuse values of a problem's series, ascending.
  std::vector<std::int64_t> reuses(std::size_t problemIndex) const;
  std::size_t pointCount() const;
  bool complete() const { return end && end->outcome == Outcome::complete; }
};
using RunSnapshotPtr = std::shared_ptr<const RunSnapshot>;

/// Shares each unchanged SeriesAnalysis with `earlier`, a snapshot of the same run.
RunSnapshotPtr makeSnapshot(const Run& run, bool fromFile, const RunSnapshot* earlier = nullptr);

}  // namespace breakeven::gui
