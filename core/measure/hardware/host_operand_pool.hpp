#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "core/host/buffer.hpp"
#include "core/measure/hardware/gpu.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {

/// The host memory that one instance needs.
struct HostAllocationRequest {
  Problem problem;
  std::int64_t size = 0;
  std::vector<Operand> operands;
  /// The number of copies of each in-place operand, stored `get_stride` bytes apart.
  std::int64_t copies = 1;
};

std::int64_t get_stride(const Operand& operand);

/// The operands of all problems in one kind of host memory. Random inputs are generated once for
/// each precision, and every problem reads a prefix of them. A workload with `make_inputs`
/// overwrites them.
class HostOperandPool {
 public:
  /// The memory is pinned for `gpu`, if there is one.
  HostOperandPool(Gpu* gpu, std::uint64_t seed);

  /// Throws PointUnavailableError if the operands would not fit. Does not allocate.
  void require_capacity(const HostAllocationRequest& needs) const { spare_after(needs); }
  /// May reallocate, which invalidates assigned addresses. Throws PointUnavailableError.
  void reserve(const HostAllocationRequest& needs);
  HostOperands assign_addresses(const HostAllocationRequest& needs);

 private:
  struct Inputs {
    GrowableBuffer buffer;
    bool is_random = false;
    /// The problem and size whose `make_inputs` data `buffer` holds.
    std::optional<std::pair<Problem, std::int64_t>> made_for;

    void forget() {
      is_random = false;
      made_for.reset();
    }
  };

  double spare_after(const HostAllocationRequest& needs) const;
  double idle_bytes(Precision in_use) const;

  std::uint64_t seed_;
  std::map<Precision, Inputs> inputs_;
  GrowableBuffer outputs_;
};

}  // namespace breakeven
