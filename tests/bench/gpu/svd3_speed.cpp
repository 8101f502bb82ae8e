
#include <format>

#include "tests/bench/benchmarks.hpp"
#include "tests/bench/gpu/reference_cublas.hpp"
#include "tests/bench/gpu/svd3_copy_kernel.hpp"
#include "tests/bench/svd3.hpp"
#include "tests/support/svd3_batch.hpp"

namespace breakeven::bench {
namespace {

constexpr std::int64_t many_matrices = 1 << 24;

/// Timed like mode `resident`: from the first of several launches to the synchronization.
double mover_seconds() {
  const ReferenceCublas gpu(many_matrices * svd3_outputs / 2);
  const test::Svd3Operands<float> random(many_matrices, {});
  must(cudaMemcpy(gpu.a, random.batch().matrices, many_matrices * svd3_inputs * sizeof(float),
                  cudaMemcpyHostToDevice));
  return loop_seconds([&gpu] {
           for (int call = 0; call < reference_reuse; ++call) {
             must(move_svd3_bytes(reinterpret_cast<float*>(gpu.a), reinterpret_cast<float*>(gpu.b),
                                  many_matrices));
           }
           must(cudaDeviceSynchronize());
         }) /
         reference_reuse;
}

double resident_ns(Precision precision, const char* layout, Implementation impl,
                   std::int64_t count) {
  const Plan plan{
      .precisions = {precision}, .reuse = {reference_reuse}, .options = {{"layout", layout}}};
  return svd3_point(plan, TransferMode::resident, impl, count).seconds * 1e9 /
         static_cast<double>(count);
}

}  // namespace

void svd3_on_gpu() {
  const double mover = mover_seconds() * 1e9 / many_matrices;
  for (const auto& [layout, maximum] : {std::pair{"soa", 1.15}, {"aos", 1.3}}) {
    const double own = resident_ns(Precision::fp32, layout, Implementation::own, many_matrices);
    score(
        std::format("FP32, 2^24, {}", layout), std::format("{:.4f} ns, {:.2f}x", own, own / mover),
        std::format("Copy: {:.4f} ns", mover), std::format("{}x", maximum), own <= maximum * mover);
  }
  mention("FP64, 2^24, soa",
          std::format("{:.4f} ns",
                      resident_ns(Precision::fp64, "soa", Implementation::own, many_matrices)));
  mention("cuSOLVER, FP32, 2^16",
          std::format("{:.0f} ns",
                      resident_ns(Precision::fp32, "aos", Implementation::library, 1 << 16)));
  score_svd3_errors(TransferMode::resident);
}

}  // namespace breakeven::bench
