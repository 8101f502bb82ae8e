#include "core/measure/hardware/cpu_executor.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "core/host/buffer.hpp"
#include "core/measure/hardware/host_operand_pool.hpp"
#include "core/workloads/gemm/gemm.hpp"

namespace breakeven {
namespace {

constexpr std::chrono::microseconds min_duration{20};
/// No CPU executes more flops within `min_duration`, so larger calls need no trial runs.
constexpr double ample_flops = 1e8;
/// The total size limit for the copies of in-place operands, so that they all stay in cache.
constexpr double copies_bytes = 128 << 10;

}  // namespace

void warm_up_blas(BlasLibrary& blas, int threads) {
  // A library that exceeds this at the first size has no packing buffers to fault in.
  constexpr std::chrono::milliseconds max_duration{40};
  try {
    blas.use_threads(threads);
    if (!blas.claim_warm_up(threads)) return;
    for (const std::int64_t size : {384, 1024}) {
      const auto bytes = static_cast<std::size_t>(size * size) * sizeof(double);
      const MemoryBlock input = allocate_pages(bytes);
      const MemoryBlock output = allocate_pages(bytes);
      const Problem problem{"gemm", Precision::fp64, Shape("d,d,d")};
      const KernelCall call = gemm_workload().cpu_call({problem, size}, {blas, threads});
      if (measure_duration([&] { call(std::array{input.get(), input.get(), output.get()}); }) >
          max_duration)
        break;
    }
  } catch (const PointUnavailableError&) {
    return;  // Measuring the series reports the same error.
  }
}

int CpuExecutor::library_threads(const Series& series, const BlasLibrary& blas) {
  if (!find_workload(series.problem.workload).manages_threads) return series.threads;
  return blas.can_set_threads() ? 1 : 0;
}

CpuExecutor::CpuExecutor(const Series& series, const SizedProblem& task, BlasLibrary& blas)
    : blas_(blas),
      threads_(library_threads(series, blas)),
      call_(
          find_workload(task.problem.workload).cpu_call(task, {blas, std::max(series.threads, 1)})),
      operands_(find_workload(task.problem.workload).operands(task)),
      flops_(compute_operation_counts(task).flops),
      max_calls_(series.reuse.value_or(1 << 16)),
      calls_(series.reuse.value_or(1)) {
  blas_.use_threads(threads_);
  double in_place = 0;
  for (const Operand& operand : operands_) {
    if (operand.in_place()) in_place += aligned(operand.extent(), 64);
  }
  if (in_place > 0) {
    max_calls_ = copies_ =
        series.reuse.value_or(static_cast<std::int64_t>(std::max(1.0, copies_bytes / in_place)));
  }
}

void CpuExecutor::bind(const HostOperands& host) {
  host_ = host;
  addresses_.assign(copies_, host.results());
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    if (!operands_[i].in_place()) continue;
    for (std::int64_t copy = 0; copy < copies_; ++copy)
      addresses_[copy][i] += copy * get_stride(operands_[i]);
  }
  if (flops_ > ample_flops) return;
  const auto timed = [this] {
    stage();
    return measure_duration([this] { run(); });
  };
  // Time twice, because a first call or an interrupt can push a short run over `min_duration`.
  while (calls_ < max_calls_ && (timed() < min_duration || timed() < min_duration)) {
    calls_ = std::min(2 * calls_, max_calls_);
  }
}

void CpuExecutor::stage() {
  blas_.use_threads(threads_);
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    if (!operands_[i].in_place()) continue;
    for (std::int64_t copy = 0; copy < calls_; ++copy) {
      std::memcpy(addresses_[copy][i], host_.inputs[i],
                  static_cast<std::size_t>(operands_[i].extent()));
    }
  }
}

std::int64_t CpuExecutor::run() {
  const std::size_t advance = copies_ > 1 ? 1 : 0;
  for (std::size_t i = 0; std::cmp_less(i, calls_); ++i) call_(addresses_[i * advance]);
  return calls_;
}

}  // namespace breakeven
