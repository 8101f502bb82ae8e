#include <cublasXt.h>

#include <format>

#include "core/analysis/points.hpp"
#include "core/analysis/thresholds.hpp"
#include "core/report/format.hpp"
#include "core/util/units.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/bench/gpu/reference_cublas.hpp"
#include "tests/support/hardware_runs.hpp"

namespace breakeven::bench {
namespace {

/// GPU-BLOB's schedule: upload A, B and C, multiply, download C.
double serial_seconds(int n) {
  const std::size_t count = static_cast<std::size_t>(n) * n;
  const ReferenceCublas gpu(count);
  const std::shared_ptr<double> host = pinned_numbers(3 * count);
  return loop_seconds([&] {
    for (std::size_t i = 0; double* matrix : {gpu.a, gpu.b, gpu.c}) {
      must(cudaMemcpyAsync(matrix, host.get() + i++ * count, count * sizeof(double),
                           cudaMemcpyHostToDevice, gpu.stream));
    }
    gpu.dgemm(n, n, n);
    must(cudaMemcpyAsync(host.get() + 2 * count, gpu.c, count * sizeof(double),
                         cudaMemcpyDeviceToHost, gpu.stream));
    must(cudaStreamSynchronize(gpu.stream));
  });
}

/// The time of cuBLASXt's DGEMM at its fastest block size.
double cublas_xt_seconds(std::size_t n) {
  const std::shared_ptr<double> host = pinned_numbers(3 * n * n);
  cublasXtHandle_t xt = nullptr;
  int device = 0;
  must(cublasXtCreate(&xt));
  must(cublasXtDeviceSelect(xt, 1, &device));
  const double one = 1;
  const double zero = 0;
  double best = HUGE_VAL;
  for (const int block : {1024, 2048, 4096, 8192}) {
    must(cublasXtSetBlockDim(xt, block));
    best = std::min(best, loop_seconds([&] {
                      must(cublasXtDgemm(xt, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, host.get(), n,
                                         host.get() + n * n, n, &zero, host.get() + 2 * n * n, n));
                    }));
  }
  cublasXtDestroy(xt);
  return best;
}

/// The verified time of each GPU series of `plan`, which must have one problem.
std::vector<double> seconds_of(Plan plan) {
  plan.cpu = false;
  std::vector<double> seconds;
  for (const Point& point : test::all_points(test::measured(plan))) {
    if (point.check != VerificationStatus::passed) throw std::runtime_error(point.fault);
    seconds.push_back(point.seconds);
  }
  return seconds;
}

std::string square(int n) { return std::format("{0},{0},{0}", n); }

void score_gain(const std::string& what, double ours, double theirs, std::string_view baseline_name,
                double minimum) {
  score(what, std::format("{}, {:.2f}x", format_seconds(ours), theirs / ours),
        std::format("{}: {}", baseline_name, format_seconds(theirs)), std::format("{}x", minimum),
        theirs / ours >= minimum);
}

void large_problems() {
  for (const auto& [n, minimum] : {std::pair{4096, 1.7}, {8192, 2.0}}) {
    const double ours =
        seconds_of({.shapes = {square(n)}, .modes = {TransferMode::pipelined}}).front();
    score_gain(std::to_string(n), ours, serial_seconds(n), "serial", minimum);
    score_gain(std::to_string(n), ours, cublas_xt_seconds(n), "cuBLASXt", 1);
  }
  for (const char* dims : {"40,40,40", "301,301,301", "777,777,777", "1500,1500,1500",
                           "5001,5001,5001", "8192,8192,128", "256,256,65536", "65536,256,256"}) {
    const auto times =
        seconds_of({.shapes = {dims}, .modes = {TransferMode::pipelined, TransferMode::always}});
    score_gain(dims, times[0], times[1], "always", 0.95);
  }
  const auto pageable = seconds_of({.shapes = {square(4096)},
                                    .modes = {TransferMode::pipelined, TransferMode::always},
                                    .hosts = {HostMemoryKind::pageable}});
  score_gain("4096, from pageable memory", pageable[0], pageable[1], "always", 2.5);
  mention("8192, within 256 MiB of the card",
          format_seconds(seconds_of({.shapes = {square(8192)},
                                     .modes = {TransferMode::pipelined},
                                     .device_memory = 256 << 20})
                             .front()));
}

void small_problems() {
  for (const int n : {8, 16, 32}) {
    const auto times = seconds_of(
        {.shapes = {square(n)}, .modes = {TransferMode::pipelined}, .options = {{"graph", "on"}}});
    score_gain(std::format("{}, with a graph", n), times[0], serial_seconds(n), "serial", 1.8);
  }
  // Both modes are in one run, so that they share the CPU baseline.
  const std::vector<Threshold> both =
      compute_thresholds(test::measured({.sizes = {16, 1024},
                                         .reuse = {1},
                                         .modes = {TransferMode::pipelined, TransferMode::always},
                                         .options = {{"graph", "on"}}}));
  const Threshold& best = both.at(0);
  const Threshold& plain = both.at(1);
  score("Threshold at reuse 1, with a graph", format_threshold(best),
        "always: " + format_threshold(plain), "below, and disjoint",
        best.verdict == Verdict::offload && best.high < plain.low);
}

}  // namespace

void better_offload() {
  large_problems();
  small_problems();
}

}  // namespace breakeven::bench
