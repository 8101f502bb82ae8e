#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "gui/plot/theme.hpp"
#include "gui/views/run_snapshot.hpp"

namespace breakeven::gui {

/// One problem of a run, at one reuse value.
struct Selection {
  RunSnapshotPtr run;
  std::size_t problemIndex = 0;
  std::int64_t reuse = 0;

  explicit operator bool() const { return run != nullptr; }
  const Problem& problem() const { return run->problem(problemIndex); }
};

/// The Selection in `run` most similar to `requested`, which may be empty or refer to another run.
Selection focusIn(const RunSnapshotPtr& run, const Selection& requested);

struct NamedSnapshot {
  std::string name;
  RunSnapshotPtr run;
};

struct AdviceState;
struct RunComparison;

/// Maps a workload's default unit to the unit that the user selected instead.
using UnitChoices = std::map<Unit, Unit>;
/// Maps every default unit to `unit`. If `unit` is unset, each workload keeps its default.
UnitChoices inPlaceOfAll(std::optional<Unit> unit);

/// The input of every view.
struct ViewInput {
  Selection focus;
  Selection previousRun;
  std::vector<NamedSnapshot> baselines;
  std::set<std::string> hidden;             ///< Keys of hidden legend entries.
  std::vector<RunSnapshotPtr> siblingRuns;  ///< Runs of the same plan with other BLAS libraries.
  std::shared_ptr<const RunComparison> runComparison;
  std::shared_ptr<const AdviceState> adviceState;
  UnitChoices units;
  std::int64_t size = 0;  ///< For a single-size view; 0 selects the view's default.
  std::string name;       ///< Name of the selected run.
};

/// A series with its legend key, name and line style.
struct DisplaySeries {
  const Series* series = nullptr;
  std::shared_ptr<const SeriesAnalysis> trace;
  std::string key;  ///< Independent of the reuse value.
  std::string name;
  LineStyle pen;
};

std::vector<DisplaySeries> listDisplaySeries(const Selection& focus);
/// The legend name of `series`. Omits the reuse if the workload fixes it.
std::string nameOf(Series series);
/// `displaySeries.pen`, or an unused pen if one of `others` has the same color.
LineStyle penBeside(const DisplaySeries& displaySeries, const std::vector<DisplaySeries>& others);

/// Whether the two series differ in `impl` and in nothing else.
bool differInCodeAlone(const Series& one, Series other);

/// The GPU series that the summary describes: the first visible one with a threshold, preferring
/// one that includes transfers, in its fastest implementation. Null if there is none.
const DisplaySeries* findPrimarySeries(const std::vector<DisplaySeries>& displayedSeries,
                                       const std::set<std::string>& hidden);

}  // namespace breakeven::gui
