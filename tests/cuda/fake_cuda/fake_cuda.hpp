#pragma once

#include <climits>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tests/support/reference_gemm.hpp"

namespace breakeven::test {

/// A CUDA runtime and cuBLAS in host memory. Enqueued work happens only once it is waited for,
/// and streams then take turns at random, so that a missing wait gives a wrong result. Each test
/// runs in a process of its own, so none resets it.
struct FakeCuda {
  /// Makes one call fail. BREAKEVEN_FAKE_CUDA_FAULT sets one as "FUNCTION STATUS CALLS_BEFORE".
  struct Fault {
    std::string function;
    int status = 0;
    int calls_before = 0;
  };

  std::size_t device_bytes = std::size_t{1} << 30;
  int driver_version = 99000;
  bool concurrent_managed_access = true;
  int longest_pitch = INT_MAX;
  unsigned core_mhz = 1980;  ///< The top is 1980.
  unsigned long long throttle_reasons = 0;
  /// The IDs that NVML lists, and the utilization of each graphics process.
  std::vector<unsigned> compute_process_ids{0};
  std::vector<unsigned> graphics_process_ids;
  unsigned graphics_percent = 0;
  bool can_pin_memory = true;
  Fault fault;
  /// What is wrong with the results of cuBLAS.
  std::function<InjectedDefect()> defect = [] { return InjectedDefect::none; };

  /// What was enqueued and waited for, in order, such as "up 800" and "sync".
  std::vector<std::string> log;
  std::map<const void*, std::size_t> allocations;
  std::size_t largest_request = 0;
  int pinned_blocks = 0;

  std::size_t max_allocated = 0;

  // Used by the stand-in's functions.
  int status_of(const char* function);
  void enqueue(void* stream, std::string entry, std::function<void()> work);
};

FakeCuda& get_fake_cuda();

}  // namespace breakeven::test
