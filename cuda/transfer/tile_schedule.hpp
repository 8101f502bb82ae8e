#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/workloads/workload.hpp"

namespace breakeven::cuda {

/// The copy of an operand slice between host memory and a packed device buffer.
struct SliceCopy {
  std::size_t operand = 0;
  std::int64_t host_offset = 0;
  Operand slice;  ///< `slice.pitch` is the host pitch.
  std::size_t device_offset = 0;
};

/// The completion of one phase of a step. Uploads and downloads each have one stream; computation
/// has several.
struct Dependency {
  std::size_t step = 0;
  Phase phase = Phase::upload;

  auto operator<=>(const Dependency&) const = default;
};

/// One subproblem: its uploads, its compute stream and its downloads.
struct TileStep {
  std::vector<Dependency> before_uploads;
  std::vector<SliceCopy> uploads;
  std::vector<Dependency> before_computing;
  std::size_t lane = 0;
  std::vector<std::size_t> arguments;  ///< Offsets in device memory.
  std::vector<SliceCopy> downloads;
};

struct TileSchedule {
  std::vector<TileStep> steps;
  std::size_t device_bytes = 0;
};

/// Allocates the subproblems' slices within `budget` bytes of device memory. When a slot is needed,
/// the slice whose next use is latest is evicted. `budget` must hold one slice of each operand.
TileSchedule schedule_subproblems(std::span<const Operand> operands,
                                  std::span<const Subproblem> subproblems, double budget,
                                  std::size_t lanes);

}  // namespace breakeven::cuda
