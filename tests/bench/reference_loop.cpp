#include "tests/bench/reference_loop.hpp"

#include <algorithm>
#include <format>

#include "core/analysis/points.hpp"
#include "core/analysis/statistics.hpp"
#include "core/host/blas_library.hpp"
#include "core/measure/hardware/executor.hpp"
#include "core/util/units.hpp"
#include "core/workloads/random_inputs.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/support/hardware_runs.hpp"

namespace breakeven::bench {
namespace {

/// The time from the series' first measurement, interleaved with the other device's series if the
/// plan has one.
double reported_seconds(TransferMode mode, int size) {
  Plan plan{.sizes = parse_sizes(std::to_string(size)), .reuse = {reference_reuse}};
  if (mode != TransferMode::cpu) plan.modes = {mode};
  plan.cpu = mode == TransferMode::cpu || size < 4096;
  Run run(test::runner().prepare(plan));
  RunControl run_control;
  test::runner().measure(run, nullptr, run_control, [&](const Event& event) {
    run.add(event);
    run_control.stop();
  });
  return compute_point(run, mode == TransferMode::cpu ? 0 : run.header().series.size() - 1, size)
      .seconds;
}

}  // namespace

double loop_seconds(const std::function<void()>& reference) {
  reference();
  const int repeats = static_cast<int>(2e-4 / measure_duration(reference).count()) + 1;
  std::vector<double> samples;
  for (double spent = 0; spent < 0.01 || samples.size() < 3;) {
    const double seconds = measure_duration([&] {
                             for (int i = 0; i < repeats; ++i) reference();
                           }).count();
    samples.push_back(seconds / repeats);
    spent += seconds;
  }
  return median(samples);
}

void fill(std::span<double> values) {
  fill_random(std::as_writable_bytes(values), Precision::fp64, 7);
}

void compare_with_reference_loop(TransferMode mode, int size, int calls,
                                 const std::function<void()>& reference) {
  std::vector<double> loops;
  std::vector<double> ratios;
  // On a shared host, the median needs many samples to resolve a difference of 5%.
  for (double spent = 0; !is_settled(ratios, 9, 0.05) && spent < std::max(5.0, size / 80.0);) {
    spent += measure_duration([&] {
               loops.push_back(loop_seconds(reference) / calls);
               ratios.push_back(reported_seconds(mode, size) / loops.back());
             }).count();
  }
  const double excess = median(ratios) - 1;
  score(std::format("DGEMM {}, {}", size, get_name(mode)),
        std::format("{:+.1f}% over {} turns", 100 * excess, ratios.size()),
        format_seconds(median(loops)), "within 5%", std::abs(excess) <= 0.05);
}

void reference_cpu_loops() {
  const SharedLibrary openblas("libopenblas.so.0");
  auto* dgemm = openblas.find<void(int, int, int, int, int, int, double, const double*, int,
                                   const double*, int, double, double*, int)>("cblas_dgemm");
  // Warm up the library with one large call.
  test::measured({.sizes = parse_sizes("512"), .gpu = false});
  for (const int n : reference_sizes) {
    const std::size_t count = static_cast<std::size_t>(n) * n;
    // Aligned to a cache line, like the engine's operands; small GEMMs are sensitive to alignment.
    const std::unique_ptr<double, void (*)(void*)> a(
        static_cast<double*>(std::aligned_alloc(64, 3 * count * sizeof(double))), std::free);
    fill({a.get(), 3 * count});
    compare_with_reference_loop(TransferMode::cpu, n, 1, [&] {
      dgemm(cblas::column_major, cblas::transpose(false), cblas::transpose(false), n, n, n, 1,
            a.get(), n, a.get() + count, n, 0, a.get() + 2 * count, n);
    });
  }
}

void cpu_kernel() {
  const Run run = test::measured({.sizes = parse_sizes("2048"), .gpu = false});
  const BlasInfo& blas = run.header().taken.machine.blas;
  mention(std::format("DGEMM 2048, OpenBLAS {}", blas.version),
          std::format("{:.0f} GFLOP/s with the {} kernel", compute_point(run, 0, 2048).gflops(),
                      blas.kernel),
          "Its own choice is " + (blas.default_kernel.empty() ? "the same" : blas.default_kernel));
}

}  // namespace breakeven::bench
