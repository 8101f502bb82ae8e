#pragma once

#include <cstdint>
#include <string>

#include "core/mpi/comm_schedule.hpp"

/// Each style, implemented once for all patterns.
namespace breakeven::mpi {

struct Buffers {
  std::uint32_t* send = nullptr;
  std::uint32_t* receive = nullptr;
};

/// One rank's schedule and buffers. Every thread reads it, so it is aligned to avoid false sharing
/// with data that thread 0 writes.
struct alignas(128) ExecutionState {
  const CommSchedule& schedule;
  CommStyle style = CommStyle::masteronly;
  bool touches = true;
  Buffers host;
  Buffers device;
  GpuBuffers* gpu = nullptr;
  /// Describes the first payload mismatch; empty if none.
  std::string fault;
};

/// Executes `count` repetitions, numbered from `first`. Throws MeasurementError on a GPU error.
void play(ExecutionState& state, std::uint32_t first, int count);

}  // namespace breakeven::mpi
