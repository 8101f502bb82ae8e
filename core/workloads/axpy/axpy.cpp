#include "core/workloads/axpy/axpy.hpp"

#include "core/host/blas_library.hpp"
#include "core/workloads/verification.hpp"

namespace breakeven {
namespace {

std::vector<Operand> axpy_operands(const SizedProblem& task) {
  const MatrixLayout vector = make_vector_layout(task.dims()[0]);
  const int bytes = get_element_bytes(task.problem.precision);
  return {vector.operand(bytes, /*read=*/true, /*written=*/false),  // x
          vector.operand(bytes, /*read=*/true, /*written=*/true)};  // y
}

KernelCall axpy_cpu_call(const SizedProblem& task, const CpuResources& cpu) {
  return dispatch_precision(task.problem.precision, [&]<class T>(T) -> KernelCall {
    return [axpy = cpu.blas.routine<T, void(int, T, const void*, int, void*, int)>("axpy"),
            n = blas_int(task.dims()[0]), alpha = static_cast<T>(get_scalar_option(task, "alpha"))](
               OperandPointers at) { axpy(n, alpha, at[0], 1, at[1], 1); };
  });
}

// Verifies y = alpha x + y by multiplying both sides by a random probe in FP64.
Verifier axpy_checker(const SizedProblem& task, OperandPointers inputs, std::uint64_t seed) {
  const MatrixLayout vector = make_vector_layout(task.dims()[0]);
  const Precision precision = task.problem.precision;
  const ProbeVector probe = make_probe(1, seed);
  ProbeVector expected = Matrix{vector, precision, inputs[1]} * probe;
  expected.add(as_passed(precision, get_scalar_option(task, "alpha")),
               Matrix{vector, precision, inputs[0]} * probe);
  return result_checker(vector, precision, 1, probe, expected, allowance(precision, 2, 1));
}

}  // namespace

const Workload& axpy_workload() {
  static const Workload workload{
      .name = "axpy",
      .summary = "A multiple of a vector plus a vector: y = alpha x + y",
      .dimensions = {"N"},
      .shapes = {{"d", "that many elements"}},
      .options = {alpha_option()},
      .operands = axpy_operands,
      .flops = [](const SizedProblem& task) { return 2 * static_cast<double>(task.dims()[0]); },
      .cpu_call = axpy_cpu_call,
      .verifier = axpy_checker,
      .family = "Level-1 BLAS",
      .unit = Unit::gigabytes,
      .default_max_size = 1 << 24};
  return workload;
}

}  // namespace breakeven
