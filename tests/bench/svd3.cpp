#include "tests/bench/svd3.hpp"

#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include <format>

#include "core/analysis/points.hpp"
#include "core/analysis/statistics.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/bench/reference_loop.hpp"
#include "tests/support/hardware_runs.hpp"
#include "tests/support/svd3_batch.hpp"

namespace breakeven::bench {
namespace {

double ns_per_matrix(const Plan& plan, Implementation impl, std::int64_t count) {
  const Point point = svd3_point(plan, TransferMode::cpu, impl, count);
  return point.work.in(Unit::nanoseconds_per_item, point.seconds);
}

/// Reads 9 floats and writes 21 for each matrix, contiguously and with streaming stores.
double copy_ns_per_matrix(const Svd3Batch<float>& batch) {
  const int cores = test::runner().machine().cpu.usable_cores;
  const double seconds = loop_seconds([&] {
    share_matrices(cores, batch.count, 4096, [&batch](std::size_t first, std::size_t last) {
      using Four = float __attribute__((vector_size(16)));
      const auto* in = reinterpret_cast<const Four*>(batch.matrices + first * svd3_inputs);
      auto* out = reinterpret_cast<Four*>(batch.factors + first * svd3_outputs);
      for (std::size_t i = first; i < last; i += 16, in += 36, out += 84) {
#pragma GCC unroll 84
        for (int k = 0; k < 84; ++k) {
#ifdef __SSE__
          _mm_stream_ps(reinterpret_cast<float*>(out + k), in[k % 36]);
#else
          out[k] = in[k % 36];
#endif
        }
      }
    });
  });
  return seconds * 1e9 / static_cast<double>(batch.count);
}

}  // namespace

Point svd3_point(Plan plan, TransferMode mode, Implementation impl, std::int64_t count) {
  plan.workloads = {"svd3"};
  plan.sizes = parse_sizes(std::to_string(count));
  plan.impls = {impl};
  plan.cpu = mode == TransferMode::cpu;
  plan.gpu = !plan.cpu;
  if (plan.gpu) plan.modes = {mode};
  Point point = compute_point(test::measured(plan), 0, count);
  if (point.check != VerificationStatus::passed) throw std::runtime_error(point.fault);
  return point;
}

void score_svd3_errors(TransferMode mode) {
  for (const Precision precision : {Precision::fp32, Precision::fp64}) {
    std::pair<double, std::string_view> worst;
    for (const std::string_view family : svd3_families()) {
      const Plan plan{
          .precisions = {precision}, .reuse = {1}, .options = {{"input", std::string(family)}}};
      const Point point =
          svd3_point(plan, mode, Implementation::own, test::svd3_trial_count(family, 1 << 20));
      worst = std::max(worst, {point.error.value(), family});
    }
    const double maximum =
        dispatch_precision(precision, []<class T>(T) { return test::svd3_promise<T>; });
    score(std::format("Worst error, {}", get_name(precision)),
          std::format("{:.1e}, on {}", worst.first, worst.second), "",
          std::format("{:.0e}", maximum), worst.first <= maximum);
  }
}

void svd3_on_cpu() {
  const Plan single{.precisions = {Precision::fp32}};
  for (const int power : {20, 24}) {
    const test::Svd3Operands<float> operands(1 << power, {});
    std::vector<double> own;
    std::vector<double> copy;
    // Interleaved, so that drift affects both.
    for (int turn = 0; turn < 3; ++turn) {
      own.push_back(ns_per_matrix(single, Implementation::own, 1 << power));
      copy.push_back(copy_ns_per_matrix(operands.batch()));
    }
    const double ratio = median(own) / median(copy);
    score(std::format("FP32, 2^{} matrices", power),
          std::format("{:.2f} ns, {:.2f}x", median(own), ratio),
          std::format("Copy: {:.2f} ns", median(copy)),
          power == 20 ? "1.15 ns on 16 cores" : "that, or 1.15x",
          median(own) <= 1.15 || (power == 24 && ratio <= 1.15));
  }
  for (const auto& [what, plan] : std::vector<std::pair<std::string_view, Plan>>{
           {"2^20, array of structures",
            {.precisions = {Precision::fp32}, .options = {{"layout", "aos"}}}},
           {"2^20, AVX2", {.precisions = {Precision::fp32}, .options = {{"vectors", "avx2"}}}},
           {"2^20, FP64", {}}}) {
    if (!plan.options.contains("vectors") || widest_vectors() == Vectors::avx512)
      mention(what, std::format("{:.2f} ns", ns_per_matrix(plan, Implementation::own, 1 << 20)));
  }

  const Plan one_core{.precisions = {Precision::fp32}, .threads = {1}};
  const double own = ns_per_matrix(one_core, Implementation::own, 1 << 14);
  const double lapack = ns_per_matrix(one_core, Implementation::library, 1 << 14);
  score("One core, 2^14", std::format("{:.1f} ns, {:.0f}x as fast", own, lapack / own),
        std::format("LAPACK: {:.0f} ns", lapack), "50x", lapack >= 50 * own);
  score_svd3_errors(TransferMode::cpu);
}

}  // namespace breakeven::bench
