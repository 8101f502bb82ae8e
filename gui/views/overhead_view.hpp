#pragma once

#include "gui/plot/figure.hpp"
#include "gui/views/result_summary.hpp"

namespace breakeven::gui {

/// Whether an ABFT series has an unprotected series to be compared with.
bool hasOverheads(const ViewInput& viewInput);
/// Each implementation's time as a multiple of that of `own`.
Figure overheadPage(const ViewInput& viewInput);
ResultSummary overheadAnswer(const ViewInput& viewInput);

}  // namespace breakeven::gui
