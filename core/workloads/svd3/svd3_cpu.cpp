
#include <algorithm>
#include <array>
#include <atomic>
#include <format>

#include "core/host/blas_library.hpp"
#include "core/host/thread_pool.hpp"
#include "core/workloads/svd3/lapack_layout.hpp"
#include "core/workloads/svd3/svd3.hpp"

namespace breakeven {
namespace {

Vectors vectors_of(const SizedProblem& task) {
  const std::string_view name = task.option("vectors");
  if (name == "widest") return widest_vectors();
  const Vectors vectors = name == "avx512" ? Vectors::avx512
                          : name == "avx2" ? Vectors::avx2
                                           : Vectors::none;
  if (vectors > widest_vectors())
    throw PointUnavailableError(SkipCause::unsupported,
                                std::format("this CPU does not have {}", name));
  return vectors;
}

template <class T>
KernelCall own_svd3_call(const SizedProblem& task, int threads) {
  return [form = Svd3Storage(task), vectors = vectors_of(task), threads](OperandPointers operands) {
    const Svd3Batch<T> batch = form.on<T>(operands);
    share_matrices(threads, batch.count, 256,
                   [&](std::size_t first, std::size_t last) { svd3(batch, first, last, vectors); });
  };
}

/// Fortran passes the lengths of the two strings as hidden last arguments.
template <class T>
using Gesvd = void(const char*, const char*, const int*, const int*, T*, const int*, T*, T*,
                   const int*, T*, const int*, T*, const int*, int*, std::size_t, std::size_t);

template <class T>
void lapack_svd3(Gesvd<T>* gesvd, const Svd3Batch<T>& batch, std::size_t i) {
  constexpr int order = 3;
  constexpr int work_size = 256;
  std::array<T, 9> a;
  std::array<T, 9> u;
  std::array<T, 3> s;
  std::array<T, 9> vt;
  std::array<T, work_size> work;
  int info = 0;  // Not read: a result that has not converged fails verification.
  to_library_form(batch, i, a.data());
  gesvd("A", "A", &order, &order, a.data(), &order, s.data(), u.data(), &order, vt.data(), &order,
        work.data(), &work_size, &info, 1, 1);
  from_library_form(batch, i, u.data(), s.data(), vt.data(), true);
}

template <class T>
KernelCall lapack_svd3_call(const SizedProblem& task, const CpuResources& cpu) {
  auto* gesvd = cpu.blas.symbol<Gesvd<T>>(std::is_same_v<T, float> ? "sgesvd_" : "dgesvd_");
  return [gesvd, form = Svd3Storage(task), threads = cpu.threads](OperandPointers operands) {
    const Svd3Batch<T> batch = form.on<T>(operands);
    share_matrices(threads, batch.count, 4, [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) lapack_svd3(gesvd, batch, i);
    });
  };
}

}  // namespace

void share_matrices(int threads, std::size_t count, std::size_t chunk_size,
                    const Svd3Range& range) {
  const auto chunk_count = static_cast<std::int64_t>((count + chunk_size - 1) / chunk_size);
  if (chunk_count < std::int64_t{64} * threads) {
    return spread(threads, chunk_count, [&](std::int64_t begin, std::int64_t end) {
      range(begin * chunk_size, std::min(end * chunk_size, count));
    });
  }
  // Core speeds fluctuate, so long loops use dynamic scheduling.
  const std::size_t helping = 16 * chunk_size;
  std::atomic<std::size_t> next = 0;
  spread(threads, threads, [&](std::int64_t /*begin*/, std::int64_t /*end*/) {
    for (std::size_t first = 0; (first = next.fetch_add(helping)) < count;)
      range(first, std::min(first + helping, count));
  });
}

void share_matrices(std::size_t count, const Svd3Range& range) {
  constexpr double cost_of_a_matrix = 64;
  parallel_for_untimed(static_cast<std::int64_t>(count), cost_of_a_matrix, range);
}

KernelCall svd3_cpu_call(const SizedProblem& task, const CpuResources& cpu) {
  return dispatch_precision(task.problem.precision, [&]<class T>(T) {
    return task.impl == Implementation::own ? own_svd3_call<T>(task, cpu.threads)
                                            : lapack_svd3_call<T>(task, cpu);
  });
}

}  // namespace breakeven
