#pragma once

#include "core/workloads/potrf/checksum_store.hpp"
#include "core/workloads/potrf/cholesky.hpp"

namespace breakeven::potrf {

/// Schedules the steps of a factorization on a back end's streams. Step j updates block column j by
/// all columns to its left, factors its diagonal block and solves the blocks below.
///
/// Look-ahead: most of an update depends only on columns that are already finished, so it runs on
/// separate streams while the high-priority streams still process the previous column.
class LookaheadScheduler {
 public:
  /// `checksum_store` is null for AbftScheme::none.
  LookaheadScheduler(Backend& backend, const Method& method, View matrix,
                     ChecksumStore* checksum_store, std::vector<Fault>& pending_faults);

  /// Call before step 0.
  void begin();
  /// Call after `settle(column - depth)`, which bounds the set of columns in use at once.
  void step(Index column, StepStatus* report);
  /// Blocks until the StepStatus of step `column` is complete.
  void settle(Index column);
  /// Injects the pending faults of `step` and `phase` that lie in the block columns `among`.
  void inject_faults(Index step, FaultPhase phase, Range among);

 private:
  /// The streams for the three parts of an update.
  struct Lanes {
    StreamId below;
    StreamId diagonal;
    StreamId sums;
  };
  struct Marks {
    EventId finished = 0;
    EventId summed = 0;
    EventId settled = 0;
  };

  static constexpr Lanes high_priority{0, 1, 2};
  static constexpr StreamId reviewing = 3;

  Lanes ahead(Index column) const;
  bool verifies(Index column, AbftScheme min_protection) const;
  void order(StreamId first, StreamId second);
  View blocks(Range rows, Range columns) const { return grid_.blocks(matrix_, rows, columns); }
  void update(Index column, Range sources, const Lanes& lanes, StepStatus* report);
  void finish(Index column, StepStatus* report);
  void review(Index column, StepStatus* report);

  Backend& backend_;
  Method method_;
  Grid grid_;
  View matrix_;
  ChecksumStore* checksum_store_;
  std::vector<Fault>& pending_faults_;
  EventId encoded_ = 0;
  std::vector<Marks> marks_;
};

}  // namespace breakeven::potrf
