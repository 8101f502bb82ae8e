#include "core/workloads/csrmv/csrmv.hpp"

#include <Eigen/SparseCore>
#include <algorithm>
#include <cmath>

#include "core/host/thread_pool.hpp"
#include "core/model/error.hpp"
#include "core/util/limits.hpp"
#include "core/workloads/random_inputs.hpp"
#include "core/workloads/verification.hpp"

namespace breakeven {
namespace {

std::vector<Operand> csrmv_operands(const SizedProblem& task) {
  const Csrmv a(task);
  const int bytes = get_element_bytes(task.problem.precision);
  const MatrixLayout entries{a.per_row, a.rows, a.per_row};
  return {make_vector_layout(a.rows + 1).operand(sizeof(int), true, false),
          entries.operand(sizeof(int), true, false), entries.operand(bytes, true, false),
          make_vector_layout(a.columns).operand(bytes, true, false),
          make_vector_layout(a.rows).operand(bytes, false, true)};
}

/// Calls `work(row)` for every row of `a` in parallel. For untimed work only.
template <class RowFunction>
void for_rows(const Csrmv& a, RowFunction work) {
  parallel_for_untimed(a.rows, 2 * static_cast<double>(a.per_row),
                       [&](std::int64_t begin, std::int64_t end) {
                         for (std::int64_t row = begin; row < end; ++row) work(row);
                       });
}

/// Splits each row into equal column ranges with one random entry in each, so indices are sorted.
void make_sparse_inputs(const SizedProblem& task, OperandPointers inputs, std::uint64_t seed) {
  const Csrmv a(task);
  fill_inputs(task, inputs, seed);
  auto* starts = reinterpret_cast<int*>(inputs[Csrmv::starts]);
  std::vector<std::int64_t> edges;
  for (std::int64_t k = 0; k <= a.per_row; ++k) edges.push_back(k * a.columns / a.per_row);
  for (std::int64_t row = 0; row <= a.rows; ++row) starts[row] = static_cast<int>(row * a.per_row);
  for_rows(a, [&](std::int64_t row) {
    auto* index = reinterpret_cast<int*>(inputs[Csrmv::indices]) + row * a.per_row;
    const std::uint64_t counter = random_bits(~seed) + row * a.per_row;
    for (std::int64_t k = 0; k < a.per_row; ++k) {
      const std::uint64_t column_count = edges[k + 1] - edges[k];
      index[k] =
          static_cast<int>(edges[k] + ((random_bits(counter + k) >> 32) * column_count >> 32));
    }
  });
}

KernelCall csrmv_cpu_call(const SizedProblem& task, const CpuResources& cpu) {
  const Csrmv a = Csrmv(task).require_valid();
  // With fewer nonzeros per thread, the dispatch latency exceeds the work.
  constexpr std::int64_t min_share = 4000;
  const auto threads =
      static_cast<int>(std::clamp<std::int64_t>(a.nonzeros() / min_share, 1, cpu.threads));
  return dispatch_precision(task.problem.precision, [&]<class T>(T) -> KernelCall {
    return [a, threads](OperandPointers at) {
      const Eigen::Map<const Eigen::SparseMatrix<T, Eigen::RowMajor>> matrix(
          a.rows, a.columns, a.nonzeros(), reinterpret_cast<int*>(at[Csrmv::starts]),
          reinterpret_cast<int*>(at[Csrmv::indices]), reinterpret_cast<T*>(at[Csrmv::values]));
      const Eigen::Map<Eigen::VectorX<T>> x(reinterpret_cast<T*>(at[Csrmv::x]), a.columns);
      Eigen::Map<Eigen::VectorX<T>> y(reinterpret_cast<T*>(at[Csrmv::y]), a.rows);
      const auto share = [&](std::int64_t begin, std::int64_t end) {
        y.segment(begin, end - begin).noalias() = matrix.middleRows(begin, end - begin) * x;
      };
      spread(threads, a.rows, std::cref(share));
    };
  });
}

Verifier csrmv_checker(const SizedProblem& task, OperandPointers inputs, std::uint64_t seed) {
  const Csrmv a(task);
  const Precision precision = task.problem.precision;
  const ProbeVector probe = make_probe(1, seed);
  const ProbeVector x = Matrix{make_vector_layout(a.columns), precision, inputs[Csrmv::x]} * probe;
  ProbeVector expected(a.rows);
  dispatch_precision(precision, [&]<class T>(T) {
    const auto* index = reinterpret_cast<int*>(inputs[Csrmv::indices]);
    const auto* value = reinterpret_cast<T*>(inputs[Csrmv::values]);
    for_rows(a, [&](std::int64_t row) {
      double sum = 0;
      double squares = 0;
      for (std::int64_t k = row * a.per_row; k < (row + 1) * a.per_row; ++k) {
        const double term = value[k] * x.values[index[k]];
        sum += term;
        squares += term * term;
      }
      expected.values[row] = sum;
      expected.squares[row] = squares;
    });
  });
  return result_checker(make_vector_layout(a.rows), precision, Csrmv::y, probe, std::move(expected),
                        allowance(precision, a.per_row, 1));
}

}  // namespace

Csrmv::Csrmv(const SizedProblem& task)
    : rows(task.dims()[0]),
      columns(task.dims()[1]),
      per_row(std::max(
          1LL, std::llround(get_scalar_option(task, "density") * static_cast<double>(columns)))) {}

const Csrmv& Csrmv::require_valid() const {
  if (nonzeros() > limits::dimension)
    throw PointUnavailableError(SkipCause::unsupported,
                                "it has more entries than 32-bit indices can count");
  return *this;
}

const Workload& csrmv_workload() {
  static const Workload workload{
      .name = "csrmv",
      .summary = "Sparse matrix in compressed rows times vector: y = A x, by Eigen and cuSPARSE",
      .dimensions = {"M", "N"},
      .shapes = {{"d,d", "square"}},
      .options = {{.name = "density",
                   .label = "Density",
                   .description =
                       "The share of each row that is not zero; a row has at least one entry",
                   .kind = OptionSpec::Kind::fraction,
                   .default_value = "0.01"}},
      .operands = csrmv_operands,
      .flops =
          [](const SizedProblem& task) { return 2 * static_cast<double>(Csrmv(task).nonzeros()); },
      .cpu_call = csrmv_cpu_call,
      .verifier = csrmv_checker,
      .make_inputs = make_sparse_inputs,
      .family = "Sparse",
      .default_max_size = 32768,
      .manages_threads = true,
      .cpu_library = "Eigen",
      .gpu_library = "cuSPARSE"};
  return workload;
}

}  // namespace breakeven
