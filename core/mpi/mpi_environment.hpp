#pragma once

#include <chrono>
#include <thread>

#include "core/cluster/communicator.hpp"

namespace breakeven::mpi {

/// Owns MPI from initialization to finalization. An error in any later MPI call invokes
/// `options.abort_job`, so return codes need no checks.
class MpiEnvironment {
 public:
  MpiEnvironment(const JobOptions& options, const cpu_set_t& cores);
  ~MpiEnvironment();
  MpiEnvironment(const MpiEnvironment&) = delete;
  MpiEnvironment& operator=(const MpiEnvironment&) = delete;

  const JobInfo& info() const { return info_; }

 private:
  JobInfo info_;
};

/// Polls until `is_done` returns true, or returns false after `timeout`. Unlike MPI's blocking
/// calls it sleeps after 2 ms, which frees the cores for the ranks that are being timed.
template <class IsDone>
bool poll_with_backoff(IsDone is_done, Seconds timeout = Seconds::max()) {
  constexpr Seconds spinning{0.002};
  constexpr Seconds max_sleep{0.02};
  for (const auto start = std::chrono::steady_clock::now(); !is_done();) {
    const Seconds waited = std::chrono::steady_clock::now() - start;
    if (waited > timeout) return false;
    if (waited > spinning) std::this_thread::sleep_for(std::min(waited / 20, max_sleep));
  }
  return true;
}

}  // namespace breakeven::mpi
