#pragma once

#include <string>

#include "core/model/run.hpp"

namespace breakeven::cli {

/// The machine, the thresholds, and the failed and skipped points. Also lists every point if
/// `with_points` is true, if there is no threshold, or if the plan lists at most 12 sizes.
std::string format_report(const Run& run, bool with_points);

/// One line for each series and kind of diagnostic, with the reason at its smallest size.
std::string format_diagnostics(const Run& run);

}  // namespace breakeven::cli
