#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/analysis/cost_model.hpp"
#include "gui/views/result_summary.hpp"

namespace breakeven::gui {

/// The problem for which the user requests advice.
struct AdviceInput {
  Problem routine;  ///< Without a shape.
  AdviceQuery question;

  bool operator==(const AdviceInput&) const = default;
};

/// A query, its prediction from the displayed run, and its measurement.
struct AdviceState {
  std::optional<AdviceInput> asked;        ///< Unset while an input field is invalid.
  std::shared_ptr<const CostModel> model;  ///< Owns the ExecutionPaths of `advice`.
  std::optional<OffloadAdvice> advice;
  std::string errorMessage;  ///< Why there is no advice, as a sentence.
  RunSnapshotPtr trial;      ///< Null until the query has been measured.
};

/// A plan that measures `asked` on every execution path of `advice`, or without `advice` in the
/// calibration plan's transfer modes.
Plan trialPlan(const AdviceInput& asked, const std::optional<OffloadAdvice>& advice);
/// A plan that measures the data that the cost model needs for `routine`.
Plan calibrationFor(const Problem& routine);

/// The series of `trial` with the same execution path as `route`, if any.
std::optional<SeriesId> findMatchingSeries(const Series& route, const RunSnapshot& trial);
/// The single point of a trial's series. Null if it was skipped or failed verification.
const Point* findValidPoint(const SeriesAnalysis& trace);

/// Formats `speedup` as, for example, "2.50× as slow as the CPU".
std::string againstCpu(double speedup);
ResultSummary adviceAnswer(const ViewInput& viewInput);

}  // namespace breakeven::gui
