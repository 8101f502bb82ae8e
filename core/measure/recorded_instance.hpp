#pragma once

#include <memory>

#include "core/measure/benchmark_target.hpp"
#include "core/model/run.hpp"

namespace breakeven {

/// The point of `series` at `size`, interpolated between the sizes and reuse values of `recording`.
/// Throws PointUnavailableError outside their range.
Point recorded_point(const Run& recording, const Series& series, std::int64_t size);

/// An instance whose samples all equal the time of `recorded_point`. Throws PointUnavailableError.
std::unique_ptr<BenchmarkInstance> make_recorded_instance(const Run* recording,
                                                          const Series& series, std::int64_t size);

}  // namespace breakeven
