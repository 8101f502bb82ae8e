#include "cuda/workloads/dispatch.hpp"

#include <map>

#include "core/model/error.hpp"
#include "core/workloads/level2/level2.hpp"

namespace breakeven::cuda {

KernelCall device_call(const SizedProblem& task, const CudaStream& context) {
  static const std::map<std::string, KernelCall (*)(const SizedProblem&, const CudaStream&)> calls{
      {"gemm", gemm_call},
      {"gemm-batched", gemm_call},
      {"gemm-complex", gemm_call},
      {"syrk", syrk_call},
      {"trsm", trsm_call},
      {"axpy", axpy_call},
      {"csrmv", csrmv_call},
      {"svd3", svd3_call},
      {"transfer",
       [](const SizedProblem&, const CudaStream&) -> KernelCall { return [](OperandPointers) {}; }},
      {"potrf", potrf_call},
  };
  for (const level2::Routine& routine : level2::routines) {
    if (routine.name == task.problem.workload) return level2_call(task, context);
  }
  const auto found = calls.find(task.problem.workload);
  if (found == calls.end())
    throw PointUnavailableError(SkipCause::unsupported, "this workload has no GPU code");
  return found->second(task, context);
}

void require_recordable(const SizedProblem& task) {
  if (task.problem.workload != "potrf") return;
  throw PointUnavailableError(SkipCause::unsupported,
                              "this workload waits for its own results, so a graph cannot hold it");
}

}  // namespace breakeven::cuda
