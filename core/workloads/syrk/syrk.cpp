#include "core/workloads/syrk/syrk.hpp"

#include <algorithm>

#include "core/host/blas_library.hpp"
#include "core/workloads/verification.hpp"

namespace breakeven {
namespace {

KernelCall syrk_cpu_call(const SizedProblem& task, const CpuResources& cpu) {
  return dispatch_precision(task.problem.precision, [&]<class T>(T) -> KernelCall {
    using Routine = void(int, int, int, int, int, T, const void*, int, T, void*, int);
    return [syrk = cpu.blas.routine<T, Routine>("syrk"),
            p = syrk_product(task).require_valid()](OperandPointers x) {
      syrk(cblas::column_major, cblas::triangle(p.c.upper), cblas::transpose(p.a.transposed),
           blas_int(p.n), blas_int(p.k), static_cast<T>(p.alpha), x[0], blas_int(p.a.leading),
           static_cast<T>(p.beta), x[1], blas_int(p.c.leading));
    };
  });
}

Verifier syrk_checker(const SizedProblem& task, OperandPointers inputs, std::uint64_t seed) {
  const Product p = syrk_product(task);
  const Matrix a{p.a, p.precision, inputs[0]};
  const ProbeVector probe = make_probe(p.n, seed);
  ProbeVector expected = a * (a.transposed() * probe);
  // The terms of a diagonal element have the same sign, so its rounding error scales with their
  // sum, not with their Euclidean norm. This matters when K is much larger than N.
  ProbeVector ones(p.k);
  std::ranges::fill(ones.squares, 1);
  const std::vector<double> diagonal = (a * ones).squares;
  for (std::int64_t i = 0; i < p.n; ++i) {
    expected.squares[i] =
        std::max(expected.squares[i], diagonal[i] * diagonal[i] * probe.squares[i] / 2);
  }
  expected.scale(as_passed(p.precision, p.alpha));
  if (p.beta != 0)
    expected.add(as_passed(p.precision, p.beta), Matrix{p.c, p.precision, inputs[1]} * probe);
  return result_checker(p.c, p.precision, 1, probe, std::move(expected),
                        allowance(p.precision, p.k, p.n));
}

}  // namespace

Product syrk_product(const SizedProblem& task) {
  const Dims dims = task.dims();
  const MatrixLayout a = layout_of(task, dims[0], dims[1], task.option("transa") == "t", "lda");
  MatrixLayout b = a;
  b.transposed = !a.transposed;
  MatrixLayout c = layout_of(task, dims[0], dims[0], false, "ldc");
  c.form = Form::symmetric;
  c.upper = task.option("uplo") == "upper";
  return product_of(task, a, b, c);
}

const Workload& syrk_workload() {
  static const Workload workload{
      .name = "syrk",
      .summary = "Symmetric rank-K update: one triangle of C = alpha op(A) op(A)' + beta C",
      .dimensions = {"N", "K"},
      .shapes = {{"d,d", "square"}, {"d,32", "rank 32"}, {"d,16d", "wide"}},
      .options = {triangle_option(), transpose_option("transa", "Transpose A"), alpha_option(),
                  beta_option(), leading_option("lda", "Leading dimension of A"),
                  leading_option("ldc", "Leading dimension of C")},
      .operands =
          [](const SizedProblem& task) {
            std::vector<Operand> all = syrk_product(task).operands();
            all.erase(all.begin());
            return all;
          },
      .flops =
          [](const SizedProblem& task) {
            const Product p = syrk_product(task);
            return p.flops() * p.c.stored() / p.c.nonzeros();
          },
      .cpu_call = syrk_cpu_call,
      .verifier = syrk_checker,
      .family = "Level-3 BLAS"};
  return workload;
}

}  // namespace breakeven
