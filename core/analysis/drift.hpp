#pragma once

#include <span>

#include "core/model/run.hpp"

// Both functions return a standard deviation of log times over the series `ids`, or `default_drift`
// if no point was measured in at least three passes.
namespace breakeven {

inline constexpr double default_drift = 0.05;

/// The variation of one point between passes, as the median over all points.
double estimate_point_drift(const Run& run, std::span<const SeriesId> ids);

/// The variation between passes that is common to all points, and that more points therefore do not
/// average out.
double estimate_shared_drift(const Run& run, std::span<const SeriesId> ids);

}  // namespace breakeven
