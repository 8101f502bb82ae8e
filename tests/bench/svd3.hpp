#pragma once

#include <cstdint>

#include "core/model/plan.hpp"
#include "core/model/point.hpp"

namespace breakeven::bench {

/// The point that a run of `plan` reports for `svd3` with `mode`, `impl` and `count` matrices.
Point svd3_point(Plan plan, TransferMode mode, Implementation impl, std::int64_t count);

/// Scores the maximum error of `Implementation::own` over all matrix generators.
void score_svd3_errors(TransferMode mode);

// Each is one section of the benchmark.
void svd3_on_cpu();
void svd3_on_gpu();

}  // namespace breakeven::bench
