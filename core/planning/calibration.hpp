#pragma once

#include "core/model/plan.hpp"

namespace breakeven {

/// A plan with varied shapes and non-round sizes, in the modes that a cost model needs.
Plan calibration_plan();
/// Adapts the shapes and sizes of a calibration plan to `plan.workloads`.
void fit_calibration(Plan& plan);

}  // namespace breakeven
