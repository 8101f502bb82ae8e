#include "core/planning/size_grid.hpp"
#include "core/workloads/workload.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/bench/gpu/reference_cublas.hpp"

namespace breakeven::bench {
namespace {

void call_both_precisions(const ReferenceCublas& gpu, const Dims& dims) {
  const auto m = static_cast<int>(dims[0]);
  const auto n = static_cast<int>(dims[1]);
  const auto single = [](double* matrix) { return reinterpret_cast<float*>(matrix); };
  const std::array<float, 2> scalars{1, 0};
  const std::array<double, 2> doubles{1, 0};
  if (dims.size() == 3) {
    const auto k = static_cast<int>(dims[2]);
    gpu.dgemm(m, n, k);
    must(cublasSgemm(gpu.blas, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &scalars[0], single(gpu.a), m,
                     single(gpu.b), k, &scalars[1], single(gpu.c), m));
  } else {
    must(cublasDgemv(gpu.blas, CUBLAS_OP_N, m, n, &doubles[0], gpu.a, m, gpu.b, 1, &doubles[1],
                     gpu.c, 1));
    must(cublasSgemv(gpu.blas, CUBLAS_OP_N, m, n, &scalars[0], single(gpu.a), m, single(gpu.b), 1,
                     &scalars[1], single(gpu.c), 1));
  }
}

}  // namespace

void occupy_cuda(int top) {
  const ReferenceCublas gpu(static_cast<std::size_t>(top) * top);
  for (const char* name : {"gemm", "gemv"}) {
    for (const NamedShape& named : find_workload(name).shapes) {
      const Shape shape(named.formula);
      for (const std::int64_t size : compute_size_grid(shape, {.high = top}))
        call_both_precisions(gpu, shape.dims(size));
    }
  }
  must(cudaStreamSynchronize(gpu.stream));
}

void reference_gpu_loops() {
  for (const int n : reference_sizes) {
    const std::size_t count = static_cast<std::size_t>(n) * n;
    const std::size_t bytes = count * sizeof(double);
    const ReferenceCublas gpu(count);
    const std::shared_ptr<double> owner = pinned_numbers(3 * count);
    double* host = owner.get();
    const auto iterate = [&](bool transfers, int calls) {
      return [&, transfers, calls] {
        if (transfers)
          must(cudaMemcpyAsync(gpu.a, host, bytes, cudaMemcpyHostToDevice, gpu.stream));
        if (transfers)
          must(cudaMemcpyAsync(gpu.b, host + count, bytes, cudaMemcpyHostToDevice, gpu.stream));
        for (int i = 0; i < calls; ++i) gpu.dgemm(n, n, n);
        if (transfers)
          must(cudaMemcpyAsync(host + 2 * count, gpu.c, bytes, cudaMemcpyDeviceToHost, gpu.stream));
        must(cudaStreamSynchronize(gpu.stream));
      };
    };
    compare_with_reference_loop(TransferMode::always, n, 1, iterate(true, 1));
    compare_with_reference_loop(TransferMode::once, n, reference_reuse,
                                iterate(true, reference_reuse));
    compare_with_reference_loop(TransferMode::resident, n, reference_reuse,
                                iterate(false, reference_reuse));
  }
}

}  // namespace breakeven::bench
