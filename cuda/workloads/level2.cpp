#include "core/workloads/level2/level2.hpp"

#include <breakeven/tpsv.hpp>

#include "cuda/runtime/device_memory.hpp"
#include "cuda/runtime/error_check.hpp"
#include "cuda/workloads/dispatch.hpp"

namespace breakeven::cuda {
namespace {

struct CublasTraits {
  static constexpr auto triangle = fill_mode;
  static constexpr auto transpose = operation;
  static constexpr auto diagonal = diagonal_type;
};

/// In the order of `level2::routines`.
constexpr std::tuple cublas_level2{
    std::pair{&cublasSgemv, &cublasDgemv}, std::pair{&cublasSgbmv, &cublasDgbmv},
    std::pair{&cublasSsymv, &cublasDsymv}, std::pair{&cublasSsbmv, &cublasDsbmv},
    std::pair{&cublasSspmv, &cublasDspmv}, std::pair{&cublasStrmv, &cublasDtrmv},
    std::pair{&cublasStbmv, &cublasDtbmv}, std::pair{&cublasStpmv, &cublasDtpmv},
    std::pair{&cublasStrsv, &cublasDtrsv}, std::pair{&cublasStbsv, &cublasDtbsv},
    std::pair{&cublasStpsv, &cublasDtpsv}, std::pair{&cublasSger, &cublasDger},
    std::pair{&cublasSsyr, &cublasDsyr},   std::pair{&cublasSspr, &cublasDspr},
    std::pair{&cublasSsyr2, &cublasDsyr2}, std::pair{&cublasSspr2, &cublasDspr2}};

template <std::size_t index>
KernelCall cublas_level2_call(const level2::Level2Problem& problem, Precision precision,
                              cublasHandle_t blas) {
  return dispatch_precision(precision, [&]<class T>(T) -> KernelCall {
    return [blas, a = problem.a, alpha = static_cast<T>(problem.alpha),
            beta = static_cast<T>(problem.beta)](OperandPointers x) {
      constexpr auto both = std::get<index>(cublas_level2);
      check(std::apply(
                [&](auto... values) {
                  return routine_for<T>(both.first, both.second)(blas, values...);
                },
                level2::arguments<index, T, CublasTraits>(a, &alpha, &beta, x)),
            "running a level-2 routine");
    };
  });
}

KernelCall own_tpsv_call(const MatrixLayout& a, Precision precision, cudaStream_t stream) {
  const int n = blas_int(a.rows);
  return dispatch_precision(precision, [&]<class T>(T) -> KernelCall {
    return [=, workspace = allocate_plain(tpsv_workspace_bytes(n))](OperandPointers x) {
      check(tpsv({a.upper, a.transposed, a.unit}, n, reinterpret_cast<T*>(x[0]),
                 reinterpret_cast<T*>(x[1]), 1, workspace.get(), stream),
            "running TPSV");
    };
  });
}

}  // namespace

KernelCall level2_call(const SizedProblem& task, const CudaStream& context) {
  static constexpr auto calls = []<std::size_t... index>(std::index_sequence<index...>) {
    return std::array{cublas_level2_call<index>...};
  }(std::make_index_sequence<level2::routines.size()>());
  const level2::Level2Problem problem(task);
  problem.a.require_valid();
  if (task.impl == Implementation::own)
    return own_tpsv_call(problem.a, task.problem.precision, context.stream());
  return calls[level2::index_of(problem.routine.name)](problem, task.problem.precision,
                                                       context.blas());
}

}  // namespace breakeven::cuda
