#include "core/mpi/payload.hpp"

#include <format>

namespace breakeven::mpi {
namespace {

/// Odd, so that payloads repeat only after 2^32 repetitions.
constexpr std::uint32_t repetition_stride = 0x9E3779B1;

}  // namespace

Payload Payload::of(std::int64_t sender, std::int64_t receiver) {
  auto bits = static_cast<std::uint64_t>(((sender + 1) << 32) + receiver + 1);
  for (int round = 0; round < 2; ++round) bits = (bits ^ (bits >> 29)) * 0xBF58476D1CE4E5B9;
  return {static_cast<std::uint32_t>(bits >> 32), 1};
}

Payload& Payload::operator+=(const Payload& other) {
  base += other.base;
  senders += other.senders;
  return *this;
}

Payload Payload::from(std::size_t first) const {
  return {base + senders * static_cast<std::uint32_t>(first), senders};
}

LinearSequence Payload::at(std::uint32_t repetition) const {
  return {base + senders * repetition * repetition_stride, senders};
}

void fill(std::uint32_t* buffer, const Slice& slice, std::uint32_t repetition) {
  std::uint32_t* ints = buffer + slice.offset;
  const LinearSequence ramp = slice.payload.at(repetition);
  const std::size_t count = slice.count;
  std::uint32_t value = ramp.start;
// NOLINTNEXTLINE(readability-redundant-parentheses): OpenMP's syntax
#pragma omp simd linear(value : ramp.step)
  for (std::size_t i = 0; i < count; ++i) {
    ints[i] = value;
    value += ramp.step;
  }
}

bool matches(const std::uint32_t* buffer, const Slice& slice, std::uint32_t repetition) {
  const std::uint32_t* ints = buffer + slice.offset;
  const LinearSequence ramp = slice.payload.at(repetition);
  const std::size_t count = slice.count;
  std::uint32_t value = ramp.start;
  std::uint32_t wrong_bits = 0;
// NOLINTNEXTLINE(readability-redundant-parentheses): OpenMP's syntax
#pragma omp simd linear(value : ramp.step) reduction(| : wrong_bits)
  for (std::size_t i = 0; i < count; ++i) {
    wrong_bits |= ints[i] ^ value;
    value += ramp.step;
  }
  return wrong_bits == 0;
}

std::string fault_of(const std::uint32_t* buffer, const Slice& slice, std::uint32_t repetition) {
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < slice.count; ++i)
    wrong += matches(buffer, {slice.offset + i, 1, slice.payload.from(i)}, repetition) ? 0 : 1;
  const std::string what =
      slice.sender < 0 ? "the sum" : std::format("the data of rank {}", slice.sender);
  return matches(buffer, slice, repetition - 1)
             ? std::format("{} is stale: it is that of the repetition before", what)
             : std::format("{} is wrong in {} of {} ints", what, wrong, slice.count);
}

}  // namespace breakeven::mpi
