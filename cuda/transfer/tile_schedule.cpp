#include "cuda/transfer/tile_schedule.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "core/host/buffer.hpp"

namespace breakeven::cuda {
namespace {

constexpr std::size_t never = SIZE_MAX;

/// A device buffer for one slice.
struct Slot {
  std::size_t offset = 0;
  std::optional<Dependency> filled;
  /// What must complete before the slot is reused: its last use on each stream, and its download.
  std::map<std::size_t, Dependency> uses;
};

/// The slots of one operand and the slices in them. A slice is identified by its offset, `corner`.
struct Pool {
  double slot_bytes = 0;
  std::size_t slices = 0;
  std::vector<std::size_t> next_use;  ///< For each step, the next one with the same slice.
  std::vector<Slot> slots;
  std::map<std::int64_t, std::size_t> slot_of;
  std::set<std::pair<std::size_t, std::int64_t>> by_next_use;
};

std::vector<Pool> pools_for(std::span<const Subproblem> subproblems,
                            const std::vector<std::vector<Operand>>& slices) {
  std::vector<Pool> pools(slices.front().size());
  for (std::size_t i = 0; i < pools.size(); ++i) {
    std::map<std::int64_t, std::size_t> upcoming;
    pools[i].next_use.resize(subproblems.size());
    for (std::size_t step = subproblems.size(); step-- > 0;) {
      pools[i].next_use[step] = std::exchange(
          upcoming.try_emplace(subproblems[step].slice_offsets[i], never).first->second, step);
      pools[i].slot_bytes = std::max(pools[i].slot_bytes, aligned(slices[step][i].bytes(), 256));
    }
    pools[i].slices = upcoming.size();
  }
  return pools;
}

/// Allocates slots round-robin until every slice has one or `budget` is exhausted. Returns the
/// bytes used.
std::size_t share_out(std::vector<Pool>& pools, double budget) {
  double used = 0;
  for (bool grew = true; std::exchange(grew, false);) {
    for (Pool& pool : pools) {
      if (pool.slots.size() == pool.slices ||
          (!pool.slots.empty() && used + pool.slot_bytes > budget))
        continue;
      pool.slots.push_back({static_cast<std::size_t>(used)});
      used += pool.slot_bytes;
      grew = true;
    }
  }
  return static_cast<std::size_t>(used);
}

/// Assigns a slot to the slice at `corner`, and appends the slot's outstanding uses to `waits`.
Slot& admit(Pool& pool, std::int64_t corner, std::vector<Dependency>& waits) {
  std::size_t index = pool.slot_of.size();
  if (index == pool.slots.size()) {
    // Among slices with no further use, evict the oldest: its operations are most likely complete.
    auto victim = pool.by_next_use.lower_bound({never / 2, 0});
    if (victim == pool.by_next_use.end()) --victim;
    index = pool.slot_of.extract(victim->second).mapped();
    pool.by_next_use.erase(victim);
  }
  pool.slot_of[corner] = index;
  Slot& slot = pool.slots[index];
  for (const auto& [lane, use] : slot.uses) waits.push_back(use);
  slot = {slot.offset};
  return slot;
}

}  // namespace

TileSchedule schedule_subproblems(std::span<const Operand> operands,
                                  std::span<const Subproblem> subproblems, double budget,
                                  std::size_t lanes) {
  std::vector<std::vector<Operand>> slices;
  for (const Subproblem& subproblem : subproblems)
    slices.push_back(subproblem.slices.empty()
                         ? find_workload(subproblem.problem.workload).operands(subproblem.task())
                         : subproblem.slices);
  std::vector<Pool> pools = pools_for(subproblems, slices);
  TileSchedule schedule{.device_bytes = share_out(pools, budget)};

  std::size_t lane = 0;
  for (std::size_t at = 0; at < subproblems.size(); ++at) {
    TileStep step{.lane = lane};
    for (std::size_t i = 0; i < pools.size(); ++i) {
      Pool& pool = pools[i];
      const std::int64_t corner = subproblems[at].slice_offsets[i];
      Operand slice = slices[at][i];
      slice.pitch = operands[i].pitch;
      const bool is_there = pool.by_next_use.erase({at, corner}) > 0;
      Slot& slot =
          is_there ? pool.slots[pool.slot_of[corner]]
                   : admit(pool, corner, slice.read ? step.before_uploads : step.before_computing);
      const SliceCopy move{i, corner, slice, slot.offset};
      if (!is_there && slice.read) {
        step.uploads.push_back(move);
        slot.filled = {at, Phase::upload};
      }
      if (slot.filled) step.before_computing.push_back(*slot.filled);
      step.arguments.push_back(slot.offset +
                               (subproblems[at].slices.empty() ? 0 : subproblems[at].offsets[i]));
      slot.uses[lane] = {at, Phase::compute};
      if (slice.written && pool.next_use[at] == never) {
        step.downloads.push_back(move);
        slot.uses[lanes] = {at, Phase::download};
      }
      pool.by_next_use.emplace(pool.next_use[at] == never ? never / 2 + at : pool.next_use[at],
                               corner);
    }
    // Subproblems that accumulate into one output tile are consecutive, and so share a stream.
    if (!step.downloads.empty()) lane = (lane + 1) % lanes;
    schedule.steps.push_back(std::move(step));
  }
  return schedule;
}

}  // namespace breakeven::cuda
