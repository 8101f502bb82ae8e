#include "core/workloads/level2/level2.hpp"

#include <format>

#include "core/workloads/matmul.hpp"
#include "core/workloads/random_inputs.hpp"
#include "core/workloads/verification.hpp"

namespace breakeven::level2 {
namespace {

bool is_product(const Routine& r) { return !r.updates() && r.has_y(); }
bool transposes(const Routine& r) { return !r.updates() && r.form != Form::symmetric; }

Product as_product(const SizedProblem& task) {
  const MatrixLayout a = Level2Problem(task).a;
  return product_of(task, a, make_vector_layout(a.transposed ? a.rows : a.columns),
                    make_vector_layout(a.transposed ? a.columns : a.rows));
}

std::vector<Operand> operands_of(const SizedProblem& task) {
  const auto [r, a, alpha, beta] = Level2Problem(task);
  if (is_product(r)) return as_product(task).operands();
  const int bytes = get_element_bytes(task.problem.precision);
  const Operand x = make_vector_layout(a.rows).operand(bytes, true, !r.updates());
  if (!r.updates()) return {a.operand(bytes, true, false), x};
  if (!r.has_y()) return {x, a.operand(bytes, true, true)};
  return {x, make_vector_layout(a.columns).operand(bytes, true, false),
          a.operand(bytes, true, true)};
}

double flops_of(const SizedProblem& task) {
  const auto [r, a, alpha, beta] = Level2Problem(task);
  if (is_product(r)) return as_product(task).flops();
  if (!r.updates()) return 2 * a.stored() - static_cast<double>(a.rows);
  return (r.operation == Operation::rank_two ? 4 : 2) * a.stored();
}

/// Excludes the unused triangle of a full matrix: it is copied to the GPU but never accessed.
double traffic_of(const SizedProblem& task) {
  const Level2Problem job(task);
  std::vector<Operand> vectors = operands_of(task);
  vectors.erase(job.routine.updates() ? vectors.end() - 1 : vectors.begin());
  double bytes =
      job.a.stored() * get_element_bytes(task.problem.precision) * (job.routine.updates() ? 2 : 1);
  for (const Operand& vector : vectors) bytes += vector.bytes() * (vector.in_place() ? 2 : 1);
  return bytes;
}

Verifier checker_of(const SizedProblem& task, OperandPointers inputs, std::uint64_t seed) {
  const auto [r, a, alpha, beta] = Level2Problem(task);
  if (is_product(r)) return product_checker(as_product(task), inputs, seed);
  const Precision precision = task.problem.precision;
  if (!r.updates()) {
    const Matrix triangle{a, precision, inputs[0]};
    const Matrix x{make_vector_layout(a.rows), precision, inputs[1]};
    if (r.operation == Operation::solve) return solve_checker(triangle, x, false, 1, seed);
    const ProbeVector probe = make_probe(1, seed);
    return result_checker(x.layout, precision, 1, probe, triangle * (x * probe),
                          allowance(precision, a.rows, 1));
  }
  const Matrix x{make_vector_layout(a.rows), precision, inputs[0]};
  const Matrix y{make_vector_layout(a.columns), precision, inputs[r.has_y() ? 1 : 0]};
  const ProbeVector probe = make_probe(a.columns, seed);
  ProbeVector expected = Matrix{a, precision, inputs.back()} * probe;
  expected.add(as_passed(precision, alpha), x * (y.transposed() * probe));
  if (r.operation == Operation::rank_two)
    expected.add(as_passed(precision, alpha), y * (x.transposed() * probe));
  return result_checker(a, precision, inputs.size() - 1, probe, std::move(expected),
                        allowance(precision, 3, a.columns));
}

void make_system(const SizedProblem& task, OperandPointers inputs, std::uint64_t seed) {
  fill_inputs(task, inputs, seed);
  condition_triangle(Level2Problem(task).a, task.problem.precision, inputs[0]);
}

std::string summary_of(const Routine& r) {
  constexpr std::array forms{"", "symmetric ", "triangular "};
  constexpr std::array storages{"", "band ", "packed "};
  const std::string matrix = std::format("{}{}matrix", forms[static_cast<int>(r.form)],
                                         storages[static_cast<int>(r.storage)]);
  if (r.operation == Operation::solve) return std::format("Solve with a {}: op(A) x = b", matrix);
  if (r.operation == Operation::rank_two)
    return std::format("Rank-two update of a {}: A += alpha (x y' + y x')", matrix);
  if (r.updates())
    return std::format("Rank-one update of a {}: A += alpha x {}'", matrix, r.has_y() ? 'y' : 'x');
  return std::format("A {} times a vector: {}", matrix,
                     !r.has_y()      ? "x = op(A) x"
                     : transposes(r) ? "y = alpha op(A) x + beta y"
                                     : "y = alpha A x + beta y");
}

Workload workload_of(const Routine& r, std::string_view summary) {
  Workload workload{.name = r.name,
                    .summary = summary,
                    .dimensions = {"N"},
                    .shapes = {{"d", "square"}},
                    .operands = operands_of,
                    .flops = flops_of,
                    .cpu_call = cpu_call,
                    .verifier = checker_of,
                    .make_inputs = r.operation == Operation::solve ? make_system : nullptr,
                    .traffic = traffic_of,
                    .family = "Level-2 BLAS",
                    .unit = Unit::gigabytes,
                    .default_max_size = r.storage == Storage::band ? 65536 : 4096};
  if (transposes(r)) workload.options.push_back(transpose_option("transa", "Transpose A"));
  if (r.form != Form::triangular) workload.options.push_back(alpha_option());
  if (is_product(r)) workload.options.push_back(beta_option());
  for (OptionSpec& option : matrix_options(r.form, r.storage))
    workload.options.push_back(std::move(option));
  if (r.form == Form::general) {
    workload.dimensions = {"M", "N"};
    workload.shapes = {{"d,d", "square"}};
    if (r.storage == Storage::full) {
      workload.shapes.insert(
          workload.shapes.end(),
          {{"16d,d", "tall"}, {"d,32", "32 columns"}, {"d,16d", "wide"}, {"32,d", "32 rows"}});
    }
  }
  if (r.name == "tpsv") workload.gpu_impls.push_back(Implementation::own);
  if (r.name == "gemv") {
    // GEMV uses GEMM's unit and size range because they share charts and GPU-BLOB tables.
    workload.unit = Unit::gflops;
    workload.default_max_size = SizeSpec{}.high;
    workload.partition = [](const SizedProblem& task, const PartitionSpec& partition_spec) {
      return product_subproblems(task, as_product(task), partition_spec, [](const Product& p) {
        return p.a.transposed ? Dims{p.k, p.m} : Dims{p.m, p.k};
      });
    };
  }
  return workload;
}

}  // namespace

Level2Problem::Level2Problem(const SizedProblem& task)
    : routine(routines[index_of(task.problem.workload)]) {
  const Dims dims = task.dims();
  a = structured_layout(task, dims.front(), dims.back(), routine.form, routine.storage);
  a.transposed = transposes(routine) && task.option("transa") == "t";
  if (routine.form != Form::triangular) alpha = get_scalar_option(task, "alpha");
  if (is_product(routine)) beta = get_scalar_option(task, "beta");
}

std::span<const Workload> all_workloads() {
  static std::array<std::string, routines.size()> summaries;
  static const std::vector all = [] {
    std::vector<Workload> list;
    list.reserve(routines.size());
    for (std::size_t i = 0; i < routines.size(); ++i)
      list.push_back(workload_of(routines[i], summaries[i] = summary_of(routines[i])));
    return list;
  }();
  return all;
}

}  // namespace breakeven::level2
