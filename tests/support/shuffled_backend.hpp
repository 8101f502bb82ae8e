#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <random>

#include "core/workloads/potrf/block_backend.hpp"

namespace breakeven::test {

/// Defers every operation of another backend as long as possible, then runs them in a seeded random
/// order that respects only stream order and event waits. This exposes a missing wait without a
/// GPU.
class ShuffledBackend final : public potrf::Backend {
 public:
  using Index = potrf::Index;
  using StreamId = potrf::StreamId;
  using EventId = potrf::EventId;
  using View = potrf::View;

  ShuffledBackend(Backend& real, std::uint64_t seed) : real_(real), random_(seed) {}

  /// Called before each operation, once all checksums exist.
  std::function<void()> between_operations;

  Index default_block(Index n) const override { return real_.default_block(n); }
  Index default_depth() const override { return 2; }
  std::shared_ptr<double> allocate(Index count) override {
    auto memory = real_.allocate(count);
    std::fill_n(memory.get(), count, NAN);
    return memory;
  }
  std::shared_ptr<potrf::StepStatus> allocate_reports(Index count) override {
    return real_.allocate_reports(count);
  }
  void transfer(double* to, const double* from, Index count) override {
    real_.transfer(to, from, count);
  }

  void gemm(StreamId lane, View c, View a, View b) override {
    defer(lane, &Backend::gemm, c, a, b);
  }
  void syrk(StreamId lane, View c, View a) override { defer(lane, &Backend::syrk, c, a); }
  void potrf(StreamId lane, View block, potrf::StepStatus* report) override {
    defer(lane, &Backend::potrf, block, report);
  }
  void trsm(StreamId lane, View x, View t) override { defer(lane, &Backend::trsm, x, t); }
  void trmm(StreamId lane, View c, View a, View t) override {
    defer(lane, &Backend::trmm, c, a, t);
  }
  void inspect(StreamId lane, const potrf::ChecksumPass& job) override {
    defer(lane, &Backend::inspect, job);
  }
  void launch_elementwise(StreamId lane, const potrf::ElementwiseOp& operation) override {
    defer(lane, &Backend::launch_elementwise, operation);
    if (std::holds_alternative<potrf::ComputeToleranceScales>(operation)) {
      queue(lane).emplace_back([this] { return is_encoded_ = true; });
    }
  }

  EventId mark(StreamId lane) override {
    const EventId made = reached_.size();
    reached_.push_back(false);
    queue(lane).emplace_back([this, made] { return reached_[made] = true; });
    return made;
  }
  void await(StreamId lane, EventId mark) override {
    queue(lane).emplace_back([this, mark] { return reached_.at(mark); });
  }
  void wait(EventId mark) override {
    while (!reached_.at(mark) && advance()) {
    }
  }
  void drain() override {
    while (advance()) {
    }
  }

 private:
  /// Each entry returns whether it could run.
  using Queue = std::deque<std::function<bool()>>;

  Queue& queue(StreamId lane) {
    if (!queues_.contains(lane)) ranking_.push_back(lane);
    return queues_[lane];
  }

  template <class Operation, class... Arguments>
  void defer(StreamId lane, Operation operation, Arguments... arguments) {
    queue(lane).push_back([=, this] {
      if (is_encoded_ && between_operations) between_operations();
      (real_.*operation)(lane, arguments...);
      return true;
    });
  }

  // The stream priorities in `ranking_` rarely change, so that one stream can lag far behind.
  bool advance() {
    if (random_() % 16 == 0) std::ranges::shuffle(ranking_, random_);
    return std::ranges::any_of(ranking_, [this](StreamId lane) {
      Queue& waiting = queues_[lane];
      const bool ran = !waiting.empty() && waiting.front()();
      if (ran) waiting.pop_front();
      return ran;
    });
  }

  Backend& real_;
  std::mt19937_64 random_;
  std::map<StreamId, Queue> queues_;
  std::vector<StreamId> ranking_;
  std::deque<bool> reached_;
  bool is_encoded_ = false;
};

}  // namespace breakeven::test
