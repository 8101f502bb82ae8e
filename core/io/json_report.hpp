#pragma once

#include <functional>
#include <span>

#include "core/io/json.hpp"
#include "core/model/run.hpp"
#include "core/model/threshold.hpp"

namespace breakeven {

Json threshold_json(const Run& run, const Threshold& threshold);

/// The machine, points, thresholds and skipped points of `runs`, as one JSON object. A series that
/// is independent of reuse or host memory appears once for each value in the plan. The text is
/// passed to `write` in chunks, because it can be many times larger than the runs.
void write_report_json(std::span<const Run> runs,
                       const std::function<void(std::string_view)>& write);

}  // namespace breakeven
