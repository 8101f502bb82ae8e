#include "core/workloads/trsm/trsm.hpp"

#include "core/host/blas_library.hpp"
#include "core/workloads/random_inputs.hpp"
#include "core/workloads/verification.hpp"

namespace breakeven {
namespace {

KernelCall trsm_cpu_call(const SizedProblem& task, const CpuResources& cpu) {
  return dispatch_precision(task.problem.precision, [&]<class T>(T) -> KernelCall {
    using Routine = void(int, int, int, int, int, int, int, T, const void*, int, void*, int);
    return [trsm = cpu.blas.routine<T, Routine>("trsm"),
            s = Trsm(task).require_valid()](OperandPointers x) {
      trsm(cblas::column_major, cblas::side(s.a_is_right), cblas::triangle(s.a.upper),
           cblas::transpose(s.a.transposed), cblas::diagonal(s.a.unit), blas_int(s.b.rows),
           blas_int(s.b.columns), static_cast<T>(s.alpha), x[0], blas_int(s.a.leading), x[1],
           blas_int(s.b.leading));
    };
  });
}

std::vector<OptionSpec> trsm_options() {
  std::vector<OptionSpec> options{{.name = "side",
                                   .label = "Side",
                                   .description = "Whether A stands left or right of the unknown",
                                   .default_value = "left",
                                   .choices = {"left", "right"}},
                                  transpose_option("transa", "Transpose A"),
                                  alpha_option()};
  for (OptionSpec& option : matrix_options(Form::triangular, Storage::full))
    options.push_back(std::move(option));
  options.push_back(leading_option("ldb", "Leading dimension of B"));
  return options;
}

}  // namespace

Trsm::Trsm(const SizedProblem& task)
    : a_is_right(task.option("side") == "right"),
      b(layout_of(task, task.dims()[0], task.dims()[1], false, "ldb")),
      alpha(get_scalar_option(task, "alpha")) {
  const std::int64_t order = a_is_right ? b.columns : b.rows;
  a = structured_layout(task, order, order, Form::triangular, Storage::full);
  a.transposed = task.option("transa") == "t";
}

const Trsm& Trsm::require_valid() const {
  a.require_valid();
  b.require_valid();
  return *this;
}

const Workload& trsm_workload() {
  static const Workload workload{
      .name = "trsm",
      .summary = "Triangular solve with many right-hand sides: op(A) X = alpha B",
      .dimensions = {"M", "N"},
      .shapes = {{"d,d", "square"}, {"d,32", "32 columns"}, {"d,16d", "wide"}},
      .options = trsm_options(),
      .operands =
          [](const SizedProblem& task) {
            const Trsm s(task);
            const int bytes = get_element_bytes(task.problem.precision);
            return std::vector{s.a.operand(bytes, true, false), s.b.operand(bytes, true, true)};
          },
      .flops =
          [](const SizedProblem& task) {
            const Trsm s(task);
            return s.b.stored() * static_cast<double>(s.a.rows);
          },
      .cpu_call = trsm_cpu_call,
      .verifier =
          [](const SizedProblem& task, OperandPointers inputs, std::uint64_t seed) {
            const Trsm s(task);
            const Precision precision = task.problem.precision;
            return solve_checker({s.a, precision}, {s.b, precision, inputs[1]}, s.a_is_right,
                                 s.alpha, seed);
          },
      .make_inputs =
          [](const SizedProblem& task, OperandPointers inputs, std::uint64_t seed) {
            fill_inputs(task, inputs, seed);
            condition_triangle(Trsm(task).a, task.problem.precision, inputs[0]);
          },
      .family = "Level-3 BLAS"};
  return workload;
}

}  // namespace breakeven
