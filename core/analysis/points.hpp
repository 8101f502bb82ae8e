#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/model/point.hpp"
#include "core/model/run.hpp"

namespace breakeven {

/// Merges the GPU states of a point: a flag is set if it was set in any measurement. The clocks are
/// those of the first throttled measurement, or else of the first.
std::optional<GpuState> find_gpu_state(const Run& run, SeriesId id, std::int64_t size);

/// Series `id` must have been measured at `size`.
Point compute_point(const Run& run, SeriesId id, std::int64_t size);

/// The whole series, by ascending size, failed points included.
std::vector<Point> compute_points(const Run& run, SeriesId id);

/// A copy of `a`, marked `unchecked`, whose times are `mix` applied to those of `a` and `b`.
Point blend(const Point& a, const Point& b, const std::function<double(double, double)>& mix);

/// The series at any size within its range: the measured point, or else one interpolated on
/// log-log axes and marked `unchecked`. Unset outside the range and next to a failed point.
std::optional<Point> interpolate_point(const Run& run, SeriesId id, std::int64_t size);

}  // namespace breakeven
