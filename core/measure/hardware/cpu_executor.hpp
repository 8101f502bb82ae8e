#pragma once

#include <cstdint>
#include <vector>

#include "core/host/blas_library.hpp"
#include "core/measure/hardware/executor.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {

/// Makes the library fault in its work buffers. Until then, its kernels prefetch from unmapped
/// pages, and small calls take up to twice as long as after any large call.
void warm_up_blas(BlasLibrary& blas, int threads);

/// Runs calls on the CPU: `series.reuse` of them if it is set, or else enough consecutive calls to
/// make the timer's resolution negligible.
class CpuExecutor final : public Executor {
 public:
  /// Throws PointUnavailableError.
  CpuExecutor(const Series& series, const SizedProblem& task, BlasLibrary& blas);

  /// 0 leaves the library at its default.
  static int library_threads(const Series& series, const BlasLibrary& blas);
  /// The number of copies needed of each in-place operand: one for each call.
  std::int64_t copies() const { return copies_; }

  void bind(const HostOperands& host) override;
  void stage() override;
  std::int64_t run() override;

 private:
  BlasLibrary& blas_;
  int threads_;  ///< The BLAS library's thread count.
  KernelCall call_;
  std::vector<Operand> operands_;
  double flops_;
  std::int64_t copies_ = 1;
  std::int64_t max_calls_;
  std::int64_t calls_;
  HostOperands host_;
  std::vector<std::vector<std::byte*>> addresses_;  ///< The operand addresses of each copy.
};

}  // namespace breakeven
