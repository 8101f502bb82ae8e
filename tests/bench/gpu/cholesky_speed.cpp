#include <cusolverDn.h>

#include <cmath>
#include <format>

#include "core/analysis/statistics.hpp"
#include "core/measure/hardware/executor.hpp"
#include "core/workloads/potrf/gpu_backend.hpp"
#include "core/workloads/potrf/potrf.hpp"
#include "core/workloads/potrf/residual.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/bench/gpu/reference_cublas.hpp"
#include "tests/support/hardware_runs.hpp"

namespace breakeven::bench {
namespace {

/// The workload's matrix, generated on the GPU, since uploading it takes longer than factoring it.
class DeviceMatrix {
 public:
  DeviceMatrix(potrf::Backend& backend, int n)
      : backend_(backend),
        n_(n),
        device_matrix_(n),
        matrix_(backend.allocate(std::int64_t{n} * n)) {
    std::vector<double> probe(n);
    fill(probe);
    backend.transfer(device_matrix_.a, probe.data(), n);
    generate();
    const double one = 1;
    const double zero = 0;
    must(cublasDgemv(device_matrix_.blas, CUBLAS_OP_N, n, n, &one, data(), n, device_matrix_.a, 1,
                     &zero, device_matrix_.b, 1));
    must(cudaDeviceSynchronize());
  }

  double* data() const { return matrix_.get(); }

  void generate() const {
    backend_.launch_elementwise(0, potrf::GenerateSpdMatrix{{data(), n_, n_, n_}, 1});
    backend_.drain();
  }

  /// |L L' x - A x| / |A x|
  double residual() const {
    must(cublasDcopy(device_matrix_.blas, n_, device_matrix_.a, 1, device_matrix_.c, 1));
    for (const cublasOperation_t form : {CUBLAS_OP_T, CUBLAS_OP_N}) {
      must(cublasDtrmv(device_matrix_.blas, CUBLAS_FILL_MODE_LOWER, form, CUBLAS_DIAG_NON_UNIT, n_,
                       data(), n_, device_matrix_.c, 1));
    }
    const double minus_one = -1;
    double error = NAN;
    double scale = NAN;
    must(
        cublasDaxpy(device_matrix_.blas, n_, &minus_one, device_matrix_.b, 1, device_matrix_.c, 1));
    must(cublasDnrm2(device_matrix_.blas, n_, device_matrix_.c, 1, &error));
    must(cublasDnrm2(device_matrix_.blas, n_, device_matrix_.b, 1, &scale));
    return error / scale;
  }

 private:
  potrf::Backend& backend_;
  int n_;
  ReferenceCublas device_matrix_;
  std::shared_ptr<double> matrix_;
};

std::function<void()> reference_cusolver(potrf::Backend& backend, double* matrix, int n) {
  cusolverDnHandle_t handle = nullptr;
  must(cusolverDnCreate(&handle));
  int size = 0;
  must(cusolverDnDpotrf_bufferSize(handle, CUBLAS_FILL_MODE_LOWER, n, matrix, n, &size));
  return [=, solver = std::shared_ptr<cusolverDnContext>(handle, cusolverDnDestroy),
          work = backend.allocate(size), info = backend.allocate(1)] {
    must(cusolverDnDpotrf(solver.get(), CUBLAS_FILL_MODE_LOWER, n, matrix, n, work.get(), size,
                          reinterpret_cast<int*>(info.get())));
    must(cudaDeviceSynchronize());
  };
}

/// The median seconds of each of `calls`. They are interleaved without pauses, so all run under the
/// same power limit.
std::vector<double> compare_variants_on(const DeviceMatrix& matrix, int n, int rounds,
                                        const std::vector<std::function<void()>>& calls) {
  std::vector<std::vector<double>> samples(calls.size());
  for (int round = -1; round < rounds; ++round) {
    for (std::size_t turn = 0; turn < calls.size(); ++turn) {
      // Strides 1 to 4 are coprime to the five calls, and each gives a call a different
      // predecessor.
      const std::size_t i = turn * (1 + (round + 1) % 4) % calls.size();
      matrix.generate();
      const double seconds = measure_duration(calls[i]).count();
      if (round >= 0) samples[i].push_back(seconds);
      if (round < 0 && !(matrix.residual() <= potrf::residual_limit(n))) {
        throw std::runtime_error("a factor is wrong");
      }
    }
  }
  std::vector<double> medians;
  medians.reserve(samples.size());
  for (const auto& seconds : samples) medians.push_back(median(seconds));
  return medians;
}

void score_order(potrf::Backend& backend, int n, int rounds) {
  const DeviceMatrix matrix(backend, n);
  std::vector calls{reference_cusolver(backend, matrix.data(), n)};
  double memory = 0;
  for (const potrf::AbftScheme protection : potrf::protections) {
    potrf::Cholesky cholesky(
        backend, {protection, {n, backend.default_block(n)}, 1, backend.default_depth()});
    memory = std::max(memory, cholesky.extra_memory());
    calls.emplace_back([cholesky, &matrix]() mutable {
      if (!cholesky.factorize(matrix.data()).incidents.empty())
        throw std::runtime_error("a false alarm");
    });
  }
  const std::vector<double> seconds = compare_variants_on(matrix, n, rounds, calls);
  const auto rate = [&](std::size_t i) {
    return std::format("{:.1f} TFLOP/s", std::pow(n, 3) / 3e12 / seconds[i]);
  };
  const auto label = [n](std::string_view what) { return std::format("{}: {}", n, what); };
  const auto against_library = [&](std::string_view what, std::size_t i, double minimum) {
    score(label(what), std::format("{}, {:.2f}x", rate(i), seconds[0] / seconds[i]),
          "cuSOLVER: " + rate(0), std::format("{}x", minimum), seconds[0] / seconds[i] >= minimum);
  };

  against_library("own", 1, n == 30720 ? 1.2 : 1);
  for (std::size_t i = 2; i < seconds.size(); ++i) {
    const std::string what = label(get_name(potrf::get_implementation(potrf::protections[i - 1])));
    const double overhead = 100 * (seconds[i] / seconds[1] - 1);
    const std::string figure = std::format("{:+.1f}% time", overhead);
    const std::string own = "own: " + rate(1);
    const double maximum = i == 4 ? 6 : 3;
    n < 20480 ? mention(what, figure, own)
              : score(what, figure, own, std::format("{}%", maximum), overhead <= maximum);
  }
  if (n == 30720) against_library("abft-enhanced", 4, 1);
  score(label("memory for protection"), std::format("{:.1f}%", 100 * memory), "The matrix", "10%",
        memory <= 0.1);
}

}  // namespace

void cholesky_speed() {
  const auto backend = potrf::open_gpu_backend(0);
  score_order(*backend, 10240, 16);
  score_order(*backend, 20480, 16);
  score_order(*backend, 30720, 8);
}

}  // namespace breakeven::bench
