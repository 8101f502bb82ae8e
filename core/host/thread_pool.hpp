#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace breakeven {

/// A fork-join pool for parallel loops. OpenMP is avoided because its binding variables pin the
/// thread that loads it, and therefore every thread that the BLAS library starts afterwards.
class ThreadPool {
 public:
  /// Processes the items in [`begin`, `end`). Must not throw.
  using RangeFunction = std::function<void(std::int64_t begin, std::int64_t end)>;

  ThreadPool() = default;
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  /// Splits `count` items evenly among `threads` threads, including the caller, and blocks until
  /// all are done. A thread gets the same range each time, which preserves cache locality.
  void spread(int threads, std::int64_t count, const RangeFunction& share);
  /// Puts the workers to sleep immediately. Otherwise they spin briefly after each loop, because
  /// waking them takes longer than a small loop.
  void stop_spinning() { is_spinning_ = false; }

 private:
  enum class WorkerCommand : int { none, work, leave };

  struct alignas(64) WorkerSlot {
    std::atomic<WorkerCommand> order = WorkerCommand::none;
    std::jthread thread;
  };

  void run_worker(WorkerSlot& worker, std::int64_t index);
  bool take_share(WorkerSlot& worker, std::int64_t index);

  std::mutex one_loop_;
  const RangeFunction* share_ = nullptr;
  std::int64_t count_ = 0;
  std::int64_t shares_ = 0;
  std::atomic<bool> is_spinning_ = false;
  std::atomic<std::int64_t> unfinished_ = 0;
  std::deque<WorkerSlot> workers_;
};

/// `ThreadPool::spread` on the thread pool that all CPU workloads share.
void spread(int threads, std::int64_t count, const ThreadPool::RangeFunction& share);

/// Like `spread`, for untimed work, with a thread count chosen from the amount of work. `cost` is
/// the time per item, in units of one array element processed. No worker is left spinning.
void parallel_for_untimed(std::int64_t count, double cost, const ThreadPool::RangeFunction& share);

}  // namespace breakeven
