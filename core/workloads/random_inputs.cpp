#include "core/workloads/random_inputs.hpp"

#include <cstring>

#include "core/host/thread_pool.hpp"

namespace breakeven {
namespace {

/// `one` is the bit pattern of 1.0 in a format with `digits` mantissa bits. Element i takes its
/// bits from the counter `start + i`.
template <class Bits>
void fill_with_bits(std::span<std::byte> memory, int digits, Bits one, std::uint64_t start) {
  // The two lowest bits of the exponent are random too, which gives magnitudes from 1/16 to 1.
  const std::uint64_t low_bits = (std::uint64_t{2} << digits) - 1;
  const std::uint64_t random_part = low_bits | (std::uint64_t{1} << (8 * sizeof(Bits) - 1));
  const std::uint64_t fixed_part = (one & ~low_bits) - (std::uint64_t{1} << (digits - 1));
  for (std::size_t i = 0; i < memory.size() / sizeof(Bits); ++i) {
    const auto bits = static_cast<Bits>((random_bits(start + i) & random_part) + fixed_part);
    std::memcpy(&memory[i * sizeof(Bits)], &bits, sizeof(Bits));
  }
}

void fill_part(std::span<std::byte> memory, Precision precision, std::uint64_t start) {
  if (precision == Precision::fp64)
    return fill_with_bits<std::uint64_t>(memory, 53, 0x3ff0'0000'0000'0000, start);
  if (precision == Precision::fp16) return fill_with_bits<std::uint16_t>(memory, 11, 0x3c00, start);
  if (precision == Precision::bf16) return fill_with_bits<std::uint16_t>(memory, 8, 0x3f80, start);
  fill_with_bits<std::uint32_t>(memory, 24, 0x3f80'0000, start);
}

}  // namespace

void fill_random(std::span<std::byte> memory, Precision precision, std::uint64_t seed) {
  const int bytes = get_element_bytes(precision);
  parallel_for_untimed(std::ssize(memory) / bytes, 1, [&](std::int64_t begin, std::int64_t end) {
    fill_part(memory.subspan(begin * bytes, (end - begin) * bytes), precision,
              random_bits(seed) + begin);
  });
}

void fill_inputs(const SizedProblem& task, OperandPointers inputs, std::uint64_t seed) {
  const std::vector<Operand> operands = find_workload(task.problem.workload).operands(task);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].read)
      fill_random({inputs[i], static_cast<std::size_t>(operands[i].extent())},
                  task.problem.precision, random_bits(seed) + i);
  }
}

}  // namespace breakeven
