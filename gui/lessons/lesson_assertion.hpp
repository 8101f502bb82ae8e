#pragma once

#include <optional>
#include <string>

#include "core/workloads/comm/comm_benchmark.hpp"
#include "gui/plot/scale.hpp"
#include "gui/views/run_snapshot.hpp"

namespace breakeven::gui {

/// Selects the first series of a run that matches every field that is set.
struct SeriesFilter {
  std::optional<std::string> workload;
  std::optional<Shape> shape;
  std::optional<Precision> precision;
  std::optional<TransferMode> mode;
  std::optional<Implementation> impl;
  std::optional<HostMemoryKind> host;
  std::optional<std::int64_t> reuse;
  std::optional<CommStyle> style;
  std::int64_t size = 0;  ///< Size at which any metric but `threshold` is evaluated.
};

/// The metric that supports a step's answer. It is computed from the run, so a lesson only quotes
/// values that are in its recording.
struct LessonAssertion {
  enum class Metric { time, threshold, transferShare, error, speed };

  Metric figure = Metric::time;
  SeriesFilter of;
  std::optional<SeriesFilter> over;  ///< If set, the value is the ratio `of` / `over`.

  Range expected;  ///< The answer is correct if the value is in this range.
};

struct AssertionResult {
  std::string text;
  bool supportsAnswer = false;
};

/// A series without a crossover has an infinite threshold. Throws InputError if `run` lacks the
/// data that `evidence` selects.
AssertionResult evaluateAssertion(const LessonAssertion& evidence, const RunSnapshot& run);

}  // namespace breakeven::gui
