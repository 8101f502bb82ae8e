#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <future>
#include <thread>
#include <vector>

namespace breakeven {

/// Calls `work(0)` to `work(count - 1)` on up to `max_threads` threads. If calls throw, rethrows
/// the exception of the lowest index after all lower indices have completed, like a serial loop.
template <class Function>
void parallel_for_each_index(std::size_t count, Function work, std::size_t max_threads = 8) {
  std::vector<std::exception_ptr> errors(count);
  std::atomic<std::size_t> next = 0;
  const auto help = [&] {
    for (std::size_t at = next++; at < count; at = next++) {
      try {
        work(at);
      } catch (...) {
        errors[at] = std::current_exception();
        next = count;
      }
    }
  };
  const auto threads =
      std::min<std::size_t>({count, max_threads, std::thread::hardware_concurrency()});
  std::vector<std::future<void>> helpers;
  // The default launch policy defers the call if no thread can be started.
  while (helpers.size() + 1 < threads) helpers.push_back(std::async(help));
  help();
  for (std::future<void>& helper : helpers) helper.get();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace breakeven
