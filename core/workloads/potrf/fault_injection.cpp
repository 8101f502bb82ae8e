#include "core/workloads/potrf/fault_injection.hpp"

namespace breakeven::potrf {

FaultRegion exposure(const Grid& grid, Index step, FaultPhase phase) {
  if (phase == FaultPhase::stored) return {grid.onwards(0), grid.onwards(0)};
  if (step >= grid.count()) return {};
  switch (phase) {
    case FaultPhase::before_update: return {grid.onwards(step), {0, step}};
    case FaultPhase::update:
      return step == 0 ? FaultRegion{} : FaultRegion{grid.onwards(step), only(step)};
    case FaultPhase::factor: return {only(step), only(step)};
    case FaultPhase::solve: return {grid.onwards(step + 1), only(step)};
    default: return {grid.onwards(step), only(step)};
  }
}

Fault draw_fault(const Grid& grid, std::optional<FaultKind> kind, std::mt19937_64& random) {
  // Standard distributions are implementation-defined, and a seed must give portable results.
  const auto within = [&random](Range range) {
    return range.from + static_cast<Index>(random() % static_cast<std::uint64_t>(range.size()));
  };
  Fault fault;
  FaultRegion exposed;
  do {
    fault.phase = static_cast<FaultPhase>(within({0, static_cast<Index>(FaultPhase::solve) + 1}));
    fault.step = within({0, grid.count() + 1});
    exposed = exposure(grid, fault.step, fault.phase);
  } while (exposed.empty() || (kind && kind != get_fault_kind(fault.phase)));
  do {
    fault.row = within(grid.cover(exposed.rows));
    fault.column = within(grid.cover(exposed.columns));
  } while (fault.row < fault.column);
  fault.bit = static_cast<int>(within({0, 64}));
  fault.in_checksum = within({0, 8}) == 0;
  return fault;
}

}  // namespace breakeven::potrf
