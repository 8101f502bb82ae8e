#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/measure/benchmark_target.hpp"
#include "core/model/event.hpp"

namespace breakeven {

/// A problem's operands in host memory, in the order of their declaration.
struct HostOperands {
  std::vector<std::byte*> inputs;   ///< Never written; null for an operand that is not read.
  std::vector<std::byte*> outputs;  ///< Null for an operand that is not written.

  /// The address of each operand after a call: its output if it is written, or else its input.
  std::vector<std::byte*> results() const {
    std::vector<std::byte*> addresses = outputs;
    for (std::size_t i = 0; i < addresses.size(); ++i) {
      if (addresses[i] == nullptr) addresses[i] = inputs[i];
    }
    return addresses;
  }
};

/// Every floating-point type reads bytes of this value as NaN.
inline constexpr int poison_byte = 0xff;

/// The execution of a problem in one transfer mode, from operands to results. Only `run` is timed.
class Executor {
 public:
  virtual ~Executor() = default;

  /// Must be called first. The operands' addresses do not change afterwards.
  virtual void bind(const HostOperands& host) = 0;
  /// Called after `bind`, for a mode that selects among configurations.
  virtual void autotune(const AutotuneCallback& /*should_continue*/) {}
  /// Poisons the executor's buffers outside host memory, so that stale results fail verification.
  virtual void poison() {}
  /// Prepares the operands for `run`.
  virtual void stage() = 0;
  /// Evicts the staged operands from the GPU's caches.
  virtual void flush_caches() {}
  /// Runs one iteration, blocks until it completes, and returns the number of calls made.
  virtual std::int64_t run() = 0;
  /// Copies the results to the host outputs, if `run` does not.
  virtual void fetch() {}
  /// Runs another iteration and times each phase.
  virtual std::optional<TimeBreakdown> split() { return std::nullopt; }
  /// Like `split`, for an executor whose phases overlap.
  virtual Timeline timeline() { return {}; }
  virtual std::optional<GpuState> read_gpu_state() { return std::nullopt; }
};

template <class Function>
std::chrono::duration<double> measure_duration(Function&& function) {
  const auto start = std::chrono::steady_clock::now();
  function();
  return std::chrono::steady_clock::now() - start;
}

}  // namespace breakeven
