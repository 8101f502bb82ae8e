#include "core/workloads/gemm/gemm.hpp"

#include <cmath>
#include <complex>

#include "core/host/blas_library.hpp"
#include "core/host/thread_pool.hpp"

namespace breakeven {
namespace {

constexpr std::string_view batched_name = "gemm-batched";
constexpr std::string_view complex_name = "gemm-complex";

/// `pass` converts alpha or beta to the routine's argument type: a value or a pointer.
template <class Scalar, class Pass>
KernelCall cblas_gemm_call(const Product& p, const CpuResources& cpu, const std::string& name,
                           Scalar alpha, Scalar beta, Pass pass) {
  using Passed = decltype(pass(alpha));
  using Routine = void(int, int, int, int, int, int, Passed, const void*, int, const void*, int,
                       Passed, void*, int);
  const auto one = [=, gemm = cpu.blas.symbol<Routine>(name)](const void* a, const void* b,
                                                              void* c) {
    gemm(cblas::column_major, cblas::transpose(p.a.transposed), cblas::transpose(p.b.transposed),
         blas_int(p.m), blas_int(p.n), blas_int(p.k), pass(alpha), a, blas_int(p.a.leading), b,
         blas_int(p.b.leading), pass(beta), c, blas_int(p.c.leading));
  };
  if (p.batch == 1) return [one](OperandPointers x) { one(x[0], x[1], x[2]); };
  return [one, p, threads = cpu.threads](OperandPointers x) {
    const auto share = [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t i = begin; i < end; ++i)
        one(x[0] + i * p.stride_bytes(p.a), x[1] + i * p.stride_bytes(p.b),
            x[2] + i * p.stride_bytes(p.c));
    };
    spread(threads, p.batch, std::cref(share));
  };
}

KernelCall gemm_cpu_call(const SizedProblem& task, const CpuResources& cpu) {
  const Product p = gemm_product(task).require_valid();
  const bool is_double = p.precision == Precision::fp64;
  return dispatch_precision(p.precision, [&]<class T>(T) {
    const auto alpha = static_cast<T>(p.alpha);
    const auto beta = static_cast<T>(p.beta);
    if (p.is_complex) {
      return cblas_gemm_call(p, cpu, is_double ? "cblas_zgemm" : "cblas_cgemm", std::complex(alpha),
                             std::complex(beta),
                             [](const std::complex<T>& scalar) { return &scalar; });
    }
    return cblas_gemm_call(p, cpu, is_double ? "cblas_dgemm" : "cblas_sgemm", alpha, beta,
                           [](T scalar) { return scalar; });
  });
}

/// Partitions the batch into contiguous ranges of whole products.
std::vector<Subproblem> batch_subproblems(const SizedProblem& task,
                                          const PartitionSpec& partition_spec) {
  const Product p = gemm_product(task).require_valid();
  const std::array strides{p.stride_bytes(p.a), p.stride_bytes(p.b), p.stride_bytes(p.c)};
  const double fitting =
      partition_spec.max_slice_bytes / static_cast<double>(std::ranges::max(strides));
  const auto run = static_cast<std::int64_t>(
      std::min(fitting, std::ceil(static_cast<double>(p.batch) / partition_spec.parts)));
  require_few_subproblems(run < 1 ? HUGE_VAL
                                  : static_cast<double>(p.batch) / static_cast<double>(run));
  std::vector<Subproblem> partition;
  for (std::int64_t first = 0; first < p.batch; first += run) {
    Subproblem& subproblem = partition.emplace_back(packed_subproblem(task, task.dims()));
    subproblem.problem.options["batch"] = std::to_string(std::min(run, p.batch - first));
    for (const std::int64_t stride : strides) subproblem.slice_offsets.push_back(first * stride);
  }
  return partition;
}

}  // namespace

Product gemm_product(const SizedProblem& task) {
  const Dims dims = task.dims();
  Product p =
      product_of(task, layout_of(task, dims[0], dims[2], task.option("transa") == "t", "lda"),
                 layout_of(task, dims[2], dims[1], task.option("transb") == "t", "ldb"),
                 layout_of(task, dims[0], dims[1], false, "ldc"));
  p.is_complex = task.problem.workload == complex_name;
  if (task.problem.workload == batched_name)
    p.batch = std::llround(get_scalar_option(task, "batch"));
  return p;
}

const Workload& gemm_workload() {
  static const Workload workload{
      .name = "gemm",
      .summary = "Matrix times matrix: C = alpha op(A) op(B) + beta C",
      .dimensions = {"M", "N", "K"},
      .shapes = {{"d,d,d", "square times square"},
                 {"16d,16d,d", "tall times wide"},
                 {"d,d,32", "32 columns times 32 rows"},
                 {"d,d,16d", "wide times tall"},
                 {"32,32,d", "32 rows times 32 columns"},
                 {"16d,d,d", "tall times square"},
                 {"d,32,32", "32 columns times a small square"},
                 {"d,16d,d", "square times wide"},
                 {"32,d,32", "a small square times 32 rows"}},
      .options = {transpose_option("transa", "Transpose A"),
                  transpose_option("transb", "Transpose B"), alpha_option(), beta_option(),
                  leading_option("lda", "Leading dimension of A"),
                  leading_option("ldb", "Leading dimension of B"),
                  leading_option("ldc", "Leading dimension of C")},
      .operands = [](const SizedProblem& task) { return gemm_product(task).operands(); },
      .flops = [](const SizedProblem& task) { return gemm_product(task).flops(); },
      .cpu_call = gemm_cpu_call,
      .verifier =
          [](const SizedProblem& task, OperandPointers inputs, std::uint64_t seed) {
            return product_checker(gemm_product(task), inputs, seed);
          },
      .partition =
          [](const SizedProblem& task, const PartitionSpec& partition_spec) {
            return product_subproblems(task, gemm_product(task), partition_spec,
                                       [](const Product& p) { return Dims{p.m, p.n, p.k}; });
          },
      .family = "Level-3 BLAS",
      .precisions = {Precision::fp32, Precision::fp64, Precision::tf32, Precision::fp16,
                     Precision::bf16}};
  return workload;
}

const Workload& batched_gemm_workload() {
  static const Workload workload = [] {
    Workload batched = gemm_workload();
    batched.name = batched_name;
    batched.summary = "Many GEMMs of one size at even strides; each CPU thread takes whole ones";
    batched.title = "batched GEMM";
    batched.item = "product";
    batched.options.insert(batched.options.begin(), {.name = "batch",
                                                     .label = "Batch",
                                                     .description = "The products in one call",
                                                     .kind = OptionSpec::Kind::count,
                                                     .default_value = "256"});
    batched.items = [](const SizedProblem& task) { return get_scalar_option(task, "batch"); };
    batched.partition = batch_subproblems;
    batched.default_max_size = 256;
    batched.manages_threads = true;
    return batched;
  }();
  return workload;
}

const Workload& complex_gemm_workload() {
  static const Workload workload = [] {
    Workload complex = gemm_workload();
    complex.name = complex_name;
    complex.summary = "GEMM on complex numbers: CGEMM in FP32, ZGEMM in FP64";
    complex.title = "complex GEMM";
    complex.precisions = Workload{}.precisions;
    return complex;
  }();
  return workload;
}

}  // namespace breakeven
