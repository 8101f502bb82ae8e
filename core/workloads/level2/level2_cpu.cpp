#include <utility>

#include "core/workloads/level2/level2.hpp"

namespace breakeven::level2 {
namespace {

struct CblasTraits {
  static constexpr auto triangle = cblas::triangle;
  static constexpr auto transpose = cblas::transpose;
  static constexpr auto diagonal = cblas::diagonal;
};

template <std::size_t index>
KernelCall call_of(const SizedProblem& task, const BlasLibrary& blas) {
  const Level2Problem job(task);
  job.a.require_valid();
  return dispatch_precision(task.problem.precision, [&]<class T>(T) -> KernelCall {
    return [routine = blas.routine<T, void()>(std::string(job.routine.name)), a = job.a,
            alpha = static_cast<T>(job.alpha), beta = static_cast<T>(job.beta)](OperandPointers x) {
      std::apply(
          [routine]<class... Values>(Values... values) {
            reinterpret_cast<void (*)(int, Values...)>(routine)(cblas::column_major, values...);
          },
          arguments<index, T, CblasTraits>(a, alpha, beta, x));
    };
  });
}

}  // namespace

KernelCall cpu_call(const SizedProblem& task, const CpuResources& cpu) {
  static constexpr auto calls = []<std::size_t... index>(std::index_sequence<index...>) {
    return std::array{call_of<index>...};
  }(std::make_index_sequence<routines.size()>());
  return calls[index_of(task.problem.workload)](task, cpu.blas);
}

}  // namespace breakeven::level2
