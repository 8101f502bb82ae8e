#include "core/workloads/potrf/lookahead_scheduler.hpp"

#include <algorithm>
#include <bit>

namespace breakeven::potrf {

LookaheadScheduler::LookaheadScheduler(Backend& backend, const Method& method, View matrix,
                                       ChecksumStore* checksum_store,
                                       std::vector<Fault>& pending_faults)
    : backend_(backend),
      method_(method),
      grid_(method.grid),
      matrix_(matrix),
      checksum_store_(checksum_store),
      pending_faults_(pending_faults),
      marks_(grid_.count()) {}

LookaheadScheduler::Lanes LookaheadScheduler::ahead(Index column) const {
  const StreamId first =
      high_priority_stream_count + 2 * static_cast<StreamId>(column % method_.depth);
  return {first, first + 1, first + 1};
}

bool LookaheadScheduler::verifies(Index column, AbftScheme min_protection) const {
  return method_.protection >= min_protection && column % method_.interval == 0;
}

void LookaheadScheduler::order(StreamId first, StreamId second) {
  backend_.await(second, backend_.mark(first));
}

void LookaheadScheduler::begin() {
  if (checksum_store_ == nullptr) return;
  checksum_store_->save_diagonal(high_priority.diagonal);
  checksum_store_->encode(high_priority.diagonal, only(0));
  // Encode the other columns while the first diagonal block is factored, which leaves the hardware
  // mostly idle.
  const StreamId lane = ahead(1).below;
  order(high_priority.diagonal, lane);
  checksum_store_->encode(lane, grid_.onwards(1));
  checksum_store_->compute_tolerance_scales(lane);
  encoded_ = backend_.mark(lane);
}

void LookaheadScheduler::step(Index column, StepStatus* report) {
  inject_faults(column, FaultPhase::stored, grid_.onwards(0));
  const Lanes lanes = ahead(column);
  if (checksum_store_ != nullptr && column < method_.depth) {
    backend_.await(lanes.below, encoded_);
    backend_.await(lanes.diagonal, encoded_);
  }
  if (column > 0) {
    const Index settled = std::clamp<Index>(column - method_.depth + 1, 0, column - 1);
    if (settled > 0) update(column, {0, settled}, lanes, report);
    for (Index source = settled; source < column - 1; ++source) {
      update(column, only(source), lanes, report);
    }
    order(lanes.below, high_priority.below);
    order(lanes.diagonal, high_priority.diagonal);
    if (checksum_store_ != nullptr) order(lanes.sums, high_priority.sums);
    update(column, only(column - 1), high_priority, report);
  }
  inject_faults(column, FaultPhase::update, only(column));
  finish(column, report);
  review(column, report);
}

void LookaheadScheduler::update(Index column, Range sources, const Lanes& lanes,
                                StepStatus* report) {
  const Marks& needed = marks_[sources.to - 1];
  backend_.await(lanes.below, needed.finished);
  backend_.await(lanes.diagonal, needed.finished);
  // The previous column needs no check here: it was only just re-encoded.
  if (verifies(column, AbftScheme::enhanced) && sources.to < column) {
    // Later steps may be reading their block rows. Correcting those would hide the error from
    // `review`.
    checksum_store_->check_finished(lanes.below, grid_.onwards(column), sources,
                                    {column + 1, column + method_.depth}, report);
    order(lanes.below, lanes.diagonal);
  }
  inject_faults(column, FaultPhase::before_update, sources);
  const View row = blocks(only(column), sources);
  const Range below = grid_.onwards(column + 1);
  backend_.syrk(lanes.diagonal, blocks(only(column), only(column)), row);
  if (below.size() > 0) {
    backend_.gemm(lanes.below, blocks(below, only(column)), blocks(below, sources), row);
  }
  if (checksum_store_ != nullptr) {
    backend_.await(lanes.sums, needed.finished);
    backend_.await(lanes.sums, needed.summed);
    checksum_store_->update_checksums_for_update(lanes.sums, column, sources);
  }
}

void LookaheadScheduler::finish(Index column, StepStatus* report) {
  const View diagonal = blocks(only(column), only(column));
  const Range below = grid_.onwards(column + 1);
  if (column > 0 && verifies(column, AbftScheme::online)) {
    order(high_priority.sums, high_priority.diagonal);
    checksum_store_->check_updated(high_priority.diagonal, only(column), column, report);
    order(high_priority.sums, high_priority.below);
    checksum_store_->check_updated(high_priority.below, below, column, report);
  }
  inject_faults(column, FaultPhase::before_solve, only(column));
  backend_.potrf(high_priority.diagonal, diagonal, report);
  inject_faults(column, FaultPhase::factor, only(column));
  order(high_priority.diagonal, high_priority.below);
  if (below.size() > 0) backend_.trsm(high_priority.below, blocks(below, only(column)), diagonal);
  inject_faults(column, FaultPhase::solve, only(column));
  if (method_.protection >= AbftScheme::online)
    checksum_store_->reencode(high_priority.below, only(column));
  marks_[column].summed = marks_[column].finished = backend_.mark(high_priority.below);
  if (method_.protection == AbftScheme::offline) {
    order(high_priority.diagonal, high_priority.sums);
    checksum_store_->update_checksums_for_solve(high_priority.sums, column);
    marks_[column].summed = backend_.mark(high_priority.sums);
  }
}

void LookaheadScheduler::review(Index column, StepStatus* report) {
  marks_[column].settled = marks_[column].finished;
  if (method_.protection < AbftScheme::online) return;
  backend_.await(reviewing, column == 0 ? encoded_ : backend_.mark(high_priority.sums));
  backend_.await(reviewing, marks_[column].finished);
  checksum_store_->check_solved(reviewing, column, report);
  if (method_.protection == AbftScheme::enhanced) {
    // The update multiplied both elements and checksums by this block row, so a bit flip between
    // its verification and its use leaves them consistent. Only verifying the row again detects it.
    checksum_store_->check_finished(reviewing, only(column), {0, column}, only(column), report);
  }
  marks_[column].settled = backend_.mark(reviewing);
}

void LookaheadScheduler::settle(Index column) { backend_.wait(marks_[column].settled); }

void LookaheadScheduler::inject_faults(Index step, FaultPhase phase, Range among) {
  std::erase_if(pending_faults_, [&](const Fault& fault) {
    const Index block_column = fault.column / grid_.block;
    if (fault.step != step || fault.phase != phase || !among.contains(block_column)) return false;
    if (fault.in_checksum && checksum_store_ == nullptr) return true;
    double* target = fault.in_checksum
                         ? checksum_store_->checksum(fault.row / grid_.block, fault.column,
                                                     fault.row % 2, block_column < step)
                         : matrix_.at(fault.row, fault.column);
    double value = 0;
    backend_.drain();
    backend_.transfer(&value, target, 1);
    value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) ^ (1ULL << fault.bit));
    backend_.transfer(target, &value, 1);
    return true;
  });
}

}  // namespace breakeven::potrf
