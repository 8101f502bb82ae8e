#include "core/host/thread_pool.hpp"

#include <algorithm>
#include <chrono>

#include "core/host/affinity.hpp"
#include "core/host/host_info.hpp"

namespace breakeven {
namespace {

ThreadPool& get_shared_thread_pool() {
  static ThreadPool thread_pool;
  return thread_pool;
}

}  // namespace

ThreadPool::~ThreadPool() {
  for (WorkerSlot& worker : workers_) {
    worker.order = WorkerCommand::leave;
    worker.order.notify_one();
  }
}

bool ThreadPool::take_share(WorkerSlot& worker, std::int64_t index) {
  WorkerCommand order = worker.order;
  if (order != WorkerCommand::work ||
      !worker.order.compare_exchange_strong(order, WorkerCommand::none))
    return false;
  (*share_)(count_* index / shares_, count_ * (index + 1) / shares_);
  --unfinished_;
  return true;
}

void ThreadPool::run_worker(WorkerSlot& worker, std::int64_t index) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds spin_duration{5};
  for (auto last_share = Clock::now(); worker.order != WorkerCommand::leave;) {
    if (take_share(worker, index)) {
      last_share = Clock::now();
    } else if (is_spinning_ && Clock::now() - last_share < spin_duration) {
      std::this_thread::yield();
    } else {
      worker.order.wait(WorkerCommand::none);
      last_share = Clock::now();
    }
  }
}

void ThreadPool::spread(int threads, std::int64_t count, const RangeFunction& share) {
  const std::int64_t shares = std::min<std::int64_t>(threads, count);
  if (shares <= 1) return share(0, count);
  const std::scoped_lock lock(one_loop_);
  while (std::ssize(workers_) < shares - 1) {
    WorkerSlot& worker = workers_.emplace_back();
    worker.thread = std::jthread([this, &worker, index = std::ssize(workers_)] {
      restore_initial_affinity();
      run_worker(worker, index);
    });
  }
  share_ = &share;
  count_ = count;
  shares_ = shares;
  unfinished_ = shares - 1;
  is_spinning_ = true;
  for (std::int64_t index = 1; index < shares; ++index) {
    workers_[index - 1].order = WorkerCommand::work;
    workers_[index - 1].order.notify_one();
  }
  share(0, count / shares);
  // Run the ranges of workers that have not started yet: they are asleep or descheduled.
  for (std::int64_t index = shares - 1; index > 0; --index) take_share(workers_[index - 1], index);
  while (unfinished_ > 0) std::this_thread::yield();
}

void spread(int threads, std::int64_t count, const ThreadPool::RangeFunction& share) {
  get_shared_thread_pool().spread(threads, count, share);
}

void parallel_for_untimed(std::int64_t count, double cost, const ThreadPool::RangeFunction& share) {
  // 1-2 ms of work per thread, so that short samples never follow a multithreaded burst.
  constexpr double min_share = 1 << 21;
  const double shares = static_cast<double>(count) * cost / min_share;
  if (shares < 2) return share(0, count);
  static const double cores = describe_host().cpu.usable_cores;
  spread(static_cast<int>(std::min(shares, cores)), count, share);
  get_shared_thread_pool().stop_spinning();
}

}  // namespace breakeven
