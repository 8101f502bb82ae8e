#pragma once

#include <breakeven/svd3.hpp>
#include <functional>

#include "core/workloads/workload.hpp"

namespace breakeven {

/// Its operands are the matrices and their factors.
const Workload& svd3_workload();

/// The memory layout of a problem's matrices within its operands.
struct Svd3Storage {
  explicit Svd3Storage(const SizedProblem& task);

  template <class T>
  Svd3Batch<T> on(OperandPointers operands) const {
    return {reinterpret_cast<const T*>(operands[0]), reinterpret_cast<T*>(operands[1]), count,
            layout, stride};
  }

  /// Each `soa` array is padded to a multiple of this many elements, for cache-line alignment.
  static constexpr std::size_t padding = 16;

  std::size_t count;
  Svd3Layout layout;
  std::size_t stride;
};

/// Processes the matrices in [first, last). Must not throw.
using Svd3Range = std::function<void(std::size_t first, std::size_t last)>;
/// Calls `range` over `count` matrices, in multiples of `partition_spec` matrices, on up to
/// `threads` threads.
void share_matrices(int threads, std::size_t count, std::size_t partition_spec,
                    const Svd3Range& range);
/// Calls `range` over `count` matrices on all cores. For untimed work only.
void share_matrices(std::size_t count, const Svd3Range& range);

KernelCall svd3_cpu_call(const SizedProblem& task, const CpuResources& cpu);

/// The names of the matrix generators. The first is `random`.
std::vector<std::string_view> svd3_families();
/// Throws InputError if the input file of `task` is invalid or out of range for its precision.
void make_svd3_inputs(const SizedProblem& task, OperandPointers inputs, std::uint64_t seed);

/// Verifies every matrix. The error is the maximum of |A - U S V^T| / |A|, |U^T U - I| and |V^T V -
/// I|, in the Frobenius norm.
Verifier svd3_checker(const SizedProblem& task, OperandPointers inputs, std::uint64_t seed);

}  // namespace breakeven
