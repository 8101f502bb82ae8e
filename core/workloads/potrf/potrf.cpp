#include "core/workloads/potrf/potrf.hpp"

#include <cmath>
#include <format>

#include "core/host/thread_pool.hpp"
#include "core/model/error.hpp"
#include "core/workloads/potrf/host_backend.hpp"
#include "core/workloads/potrf/residual.hpp"

namespace breakeven::potrf {
namespace {

Index order_of(const SizedProblem& task) { return task.dims()[0]; }

Method method_of(const SizedProblem& task, const Backend& backend) {
  const Index n = order_of(task);
  const std::string_view block = task.option("block");
  Method method{
      .grid = {n, block == "auto" ? backend.default_block(n)
                                  : Formula(block).at(task.problem.shape.d_for(task.size))},
      .interval = std::stoll(std::string(task.option("interval"))),
      .depth = backend.default_depth()};
  method.grid.block = std::clamp<Index>(method.grid.block, 1, n);
  if (method.grid.count() > max_block_columns) {
    throw PointUnavailableError(
        SkipCause::unsupported,
        std::format("there can be at most {} block columns; choose a larger block",
                    max_block_columns));
  }
  for (const AbftScheme protection : protections) {
    if (get_implementation(protection) == task.impl) method.protection = protection;
  }
  return method;
}

KernelCall call_on_cpu(const SizedProblem& task, const CpuResources& cpu) {
  if (task.impl != Implementation::library) return blocked_call(task, host_backend(cpu.blas));
  return [lapack = LapackCholesky(cpu.blas), n = order_of(task)](OperandPointers operands) {
    require_definite(lapack(matrix_in(operands, n)));
  };
}

void make_matrix(const SizedProblem& task, OperandPointers inputs, std::uint64_t seed) {
  const Index n = order_of(task);
  const GenerateSpdMatrix generate{matrix_in(inputs, n), seed,
                                   parse_number("diagonal", task.option("diagonal"))};
  parallel_for_untimed(n, 4 * static_cast<double>(n), [&](Index begin, Index end) {
    for (Index j = begin; j < end; ++j) {
      for (Index i = 0; i < n; ++i) generate.set(i, j);
    }
  });
}

Verifier factor_checker(const SizedProblem& task, OperandPointers inputs, std::uint64_t seed) {
  const Index n = order_of(task);
  return [n, residual = Residual(matrix_in(inputs, n).data, n, seed)](
             OperandPointers x) -> VerificationResult {
    const double error = residual.of(matrix_in(x, n).data);
    if (!std::isfinite(error)) {
      return {.fault = "the factor holds a NaN or an infinity, or was not written"};
    }
    if (error <= residual_limit(n)) return {error};
    return {error,
            std::format("the factor has a relative residual of {:.1e}; rounding explains {:.1e}",
                        error, residual_limit(n))};
  };
}

}  // namespace

Implementation get_implementation(AbftScheme protection) {
  constexpr std::array impls{Implementation::own, Implementation::abft_offline,
                             Implementation::abft_online, Implementation::abft_enhanced};
  return impls[static_cast<std::size_t>(protection)];
}

View matrix_in(OperandPointers operands, Index n) {
  return {reinterpret_cast<double*>(operands[0]), n, n, n};
}

void require_definite(Index pivot) {
  if (pivot == 0) return;
  throw MeasurementError(std::format(
      "the matrix is not positive definite: the pivot of column {} is not positive", pivot));
}

KernelCall blocked_call(const SizedProblem& task, const std::shared_ptr<Backend>& backend) {
  return [backend, cholesky = Cholesky(*backend, method_of(task, *backend)),
          n = order_of(task)](OperandPointers operands) mutable {
    const Result result = cholesky.factorize(matrix_in(operands, n).data);
    require_definite(result.indefinite_at.value_or(0));
    if (result.gave_up) {
      throw MeasurementError(
          "the factorisation's checksums failed on every attempt; test this machine's memory");
    }
  };
}

}  // namespace breakeven::potrf

namespace breakeven {

const Workload& potrf_workload() {
  static const std::vector impls{Implementation::library, Implementation::own,
                                 Implementation::abft_offline, Implementation::abft_online,
                                 Implementation::abft_enhanced};
  static const Workload workload{
      .name = "potrf",
      .summary = "Cholesky factorisation A = L L', with or without fault tolerance",
      .dimensions = {"N"},
      .shapes = {{"d", "square"}},
      .options =
          {{.name = "block",
            .label = "Block size",
            .description = "Of all but the library: auto, a number, or a formula like d/16",
            .kind = OptionSpec::Kind::formula,
            .default_value = "auto"},
           {.name = "interval",
            .label = "Verify every",
            .description = "Steps from one verification of the operands to the next",
            .kind = OptionSpec::Kind::count,
            .default_value = "1"},
           {.name = "diagonal",
            .label = "Diagonal",
            .description =
                "Scales the diagonal; below about 0.6 a large matrix is not positive definite",
            .kind = OptionSpec::Kind::number,
            .default_value = "1"}},
      .operands =
          [](const SizedProblem& task) {
            const std::int64_t n = potrf::order_of(task);
            return std::vector<Operand>{{8 * n, n, 8 * n, true, true}};
          },
      .flops = [](const SizedProblem& task) { return std::pow(potrf::order_of(task), 3) / 3; },
      .cpu_call = potrf::call_on_cpu,
      .verifier = potrf::factor_checker,
      .make_inputs = potrf::make_matrix,
      // One triangle is read and written.
      .traffic = [](const SizedProblem& task) { return 8 * std::pow(potrf::order_of(task), 2); },
      .title = "Cholesky",
      .identifier = "cholesky",
      .family = "Factorisations",
      .default_max_size = 4096,
      .precisions = {Precision::fp64},
      .cpu_impls = impls,
      .gpu_impls = impls,
      .modes = {TransferMode::once, TransferMode::always, TransferMode::resident},
      .requires_single_call = true,

      .gpu_library = "cuSOLVER"};
  return workload;
}

}  // namespace breakeven
