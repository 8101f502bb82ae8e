#include "cuda/workloads/potrf/large_tile_gemm.hpp"

#include <array>
#include <span>

#include "cuda/runtime/error_check.hpp"

namespace breakeven::cuda {
namespace {

constexpr const char* multiplying = "multiplying blocks";
constexpr std::uint32_t wide_tile = CUBLASLT_MATMUL_TILE_128x128;

SharedHandle<cublasLtMatrixLayout_t> layout_for(const potrf::View& view) {
  cublasLtMatrixLayout_t layout = nullptr;
  check(cublasLtMatrixLayoutCreate(&layout, CUDA_R_64F, view.rows, view.columns, view.leading),
        multiplying);
  return {layout, cublasLtMatrixLayoutDestroy};
}

/// The kernels load two doubles at a time, which requires 16-byte-aligned columns.
bool is_paired(const potrf::View& view) {
  return reinterpret_cast<std::uintptr_t>(view.data) % 16 == 0 && view.leading % 2 == 0;
}

}  // namespace

LargeTileGemm::LargeTileGemm() {
  cublasLtHandle_t handle = nullptr;
  check(cublasLtCreate(&handle), multiplying);
  handle_.reset(handle, cublasLtDestroy);
  cublasLtMatmulDesc_t product = nullptr;
  check(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_64F, CUDA_R_64F), multiplying);
  product_.reset(product, cublasLtMatmulDescDestroy);
  const cublasOperation_t transposed = CUBLAS_OP_T;
  check(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_TRANSB, &transposed,
                                       sizeof transposed),
        multiplying);
  cublasLtMatmulPreference_t preference = nullptr;
  check(cublasLtMatmulPreferenceCreate(&preference), multiplying);
  const SharedHandle<cublasLtMatmulPreference_t> owner(preference, cublasLtMatmulPreferenceDestroy);

  // Query the algorithms for an update halfway through a large matrix; they are sorted best first.
  const auto a = layout_for({nullptr, 15360, 14336, 30720});
  const auto b = layout_for({nullptr, 1024, 14336, 30720});
  const auto c = layout_for({nullptr, 15360, 1024, 30720});
  std::array<cublasLtMatmulHeuristicResult_t, 16> candidates{};
  int count = 0;
  cublasLtMatmulAlgoGetHeuristic(handle, product, a.get(), b.get(), c.get(), c.get(), preference,
                                 candidates.size(), candidates.data(), &count);
  for (const auto& candidate : std::span(candidates).first(count)) {
    std::uint32_t tile = 0;
    check(cublasLtMatmulAlgoConfigGetAttribute(&candidate.algo, CUBLASLT_ALGO_CONFIG_TILE_ID, &tile,
                                               sizeof tile, nullptr),
          multiplying);
    if (!algorithm_ && tile == wide_tile) algorithm_ = candidate.algo;
  }
}

bool LargeTileGemm::enqueue(cudaStream_t stream, potrf::View c, potrf::View a,
                            potrf::View b) const {
  if (!algorithm_ || !is_paired(a) || !is_paired(b) || !is_paired(c)) return false;
  const double factor = -1;
  const double keep = 1;
  const auto result = layout_for(c);
  const cublasStatus_t status =
      cublasLtMatmul(handle_.get(), product_.get(), &factor, a.data, layout_for(a).get(), b.data,
                     layout_for(b).get(), &keep, c.data, result.get(), c.data, result.get(),
                     &*algorithm_, nullptr, 0, stream);
  if (status == CUBLAS_STATUS_NOT_SUPPORTED) return false;
  check(status, multiplying);
  return true;
}

}  // namespace breakeven::cuda
