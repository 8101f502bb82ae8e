#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/util/splitmix64.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {

/// Fills `memory` with signed numbers below 1 in magnitude, none zero or denormal, with every
/// mantissa bit random. Each element depends only on `seed` and its index.
void fill_random(std::span<std::byte> memory, Precision precision, std::uint64_t seed);

/// Fills each input operand with an independent random sequence.
void fill_inputs(const SizedProblem& task, OperandPointers inputs, std::uint64_t seed);

}  // namespace breakeven
