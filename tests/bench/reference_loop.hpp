#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

#include "core/model/enums.hpp"

namespace breakeven::bench {

inline constexpr std::array<int, 6> reference_sizes{16, 64, 200, 512, 1024, 4096};
inline constexpr int reference_reuse = 8;

/// Compares the time that a run reports for square DGEMM in `mode` with a warmed-up loop around
/// `reference`, which makes `calls` calls. The two are interleaved, so that drift affects both.
void compare_with_reference_loop(TransferMode mode, int size, int calls,
                                 const std::function<void()>& reference);

/// The median over batches of at least 0.2 ms, since a mean would include interruptions.
double loop_seconds(const std::function<void()>& reference);

void fill(std::span<double> values);

}  // namespace breakeven::bench
