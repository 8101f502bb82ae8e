#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "core/cluster/gpu_buffers.hpp"

namespace breakeven::mpi {

/// The ints that one thread sends, or the sum over several threads. They depend on the sender, the
/// receiver, the index and the repetition, so misrouted, shifted or stale data is detected.
struct Payload {
  std::uint32_t base = 0;
  std::uint32_t senders = 0;

  /// Thread ids are global: rank * threads + thread.
  static Payload of(std::int64_t sender, std::int64_t receiver = -1);

  Payload& operator+=(const Payload& other);
  /// The same payload, starting at index `first`.
  Payload from(std::size_t first) const;
  LinearSequence at(std::uint32_t repetition) const;
};

/// A range of a buffer and its expected payload.
struct Slice {
  std::size_t offset = 0;
  std::size_t count = 0;
  Payload payload;
  int sender = -1;  ///< A rank; negative for a sum.
};

void fill(std::uint32_t* buffer, const Slice& slice, std::uint32_t repetition);
/// Returns whether all ints have their expected values. Always reads the whole slice.
bool matches(const std::uint32_t* buffer, const Slice& slice, std::uint32_t repetition);
/// The error message for a slice for which `matches` returned false.
std::string fault_of(const std::uint32_t* buffer, const Slice& slice, std::uint32_t repetition);

}  // namespace breakeven::mpi
