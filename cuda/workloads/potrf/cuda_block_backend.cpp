#include "cuda/workloads/potrf/cuda_block_backend.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "core/host/blas_library.hpp"
#include "cuda/runtime/device_memory.hpp"
#include "cuda/workloads/potrf/cusolver_potrf.hpp"
#include "cuda/workloads/potrf/kernels.hpp"
#include "cuda/workloads/potrf/large_tile_gemm.hpp"

namespace breakeven::cuda {
namespace {

class CudaBlockBackend final : public potrf::Backend {
 public:
  using Index = potrf::Index;
  using StreamId = potrf::StreamId;
  using EventId = potrf::EventId;
  using StepStatus = potrf::StepStatus;
  using View = potrf::View;

  explicit CudaBlockBackend(int device) {
    check(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, device),
          operation);
    constexpr std::size_t workspace_bytes = 32 << 20;
    for (StreamId lane = 0; lane < potrf::high_priority_stream_count + 2 * depth; ++lane) {
      lanes_.emplace_back(device, workspace_bytes, lane < potrf::high_priority_stream_count);
    }
    std::generate_n(std::back_inserter(signals_), potrf::live_marks, create_event);
    if (!potrf::has_tile_kernels()) {
      solver_.emplace();
      return;
    }
    wide_gemm_.emplace();
    progress_ = allocate_device_array<int>(progress_counters);
    lanes_[0].fill(progress_.get(), 0, progress_counters * sizeof(int));
  }

  Index default_block(Index /*n*/) const override { return 1024; }
  Index default_depth() const override { return depth; }

  std::shared_ptr<double> allocate(Index count) override {
    return allocate_device_array<double>(count);
  }

  std::shared_ptr<StepStatus> allocate_reports(Index count) override {
    void* address = nullptr;
    check(cudaHostAlloc(&address, count * sizeof(StepStatus), cudaHostAllocMapped),
          "taking pinned memory");
    return {static_cast<StepStatus*>(address), cudaFreeHost};
  }

  void transfer(double* to, const double* from, Index count) override {
    check(cudaMemcpyAsync(to, from, count * sizeof(double), cudaMemcpyDefault, stream(0)),
          operation);
    lanes_[0].synchronize();
  }

  void gemm(StreamId lane, View c, View a, View b) override {
    const bool is_wide =
        wide_gemm_ && c.rows * c.columns >= wide_elements && a.columns >= wide_depth;
    const Index slice = is_wide ? longest_slice : a.columns;
    for (Index from = 0; from < a.columns; from += slice) {
      const potrf::Range inner{from, std::min(from + slice, a.columns)};
      const View left = a.part({0, a.rows}, inner);
      const View right = b.part({0, b.rows}, inner);
      if (is_wide && wide_gemm_->enqueue(stream(lane), c, left, right)) continue;
      check(cublasDgemm(blas(lane), CUBLAS_OP_N, CUBLAS_OP_T, blas_int(c.rows), blas_int(c.columns),
                        blas_int(inner.size()), &minus_one, left.data, blas_int(a.leading),
                        right.data, blas_int(b.leading), &one, c.data, blas_int(c.leading)),
            operation);
    }
  }

  void syrk(StreamId lane, View c, View a) override {
    check(cublasDsyrk(blas(lane), CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, blas_int(c.rows),
                      blas_int(a.columns), &minus_one, a.data, blas_int(a.leading), &one, c.data,
                      blas_int(c.leading)),
          operation);
  }

  void potrf(StreamId lane, View block, StepStatus* report) override {
    if (solver_) {
      solver_->reserve(block.rows, block.leading);
      return solver_->enqueue(stream(lane), block, &report->pivot);
    }
    potrf::launch_potrf(stream(lane), block, progress_.get(), report);
    check(cudaGetLastError(), operation);
  }

  // Recursive halving turns all work except a narrow diagonal band into GEMM.
  void trsm(StreamId lane, View x, View triangle) override {  // NOLINT(misc-no-recursion)
    if (solver_) {
      check(cublasDtrsm(blas(lane), CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_T,
                        CUBLAS_DIAG_NON_UNIT, blas_int(x.rows), blas_int(x.columns), &one,
                        triangle.data, blas_int(triangle.leading), x.data, blas_int(x.leading)),
            operation);
    } else if (x.columns <= band) {
      potrf::launch_trsm(stream(lane), x, triangle);
      check(cudaGetLastError(), operation);
    } else {
      const potrf::Range rows{0, x.rows};
      const potrf::Range left{0, (x.columns / band + 1) / 2 * band};
      const potrf::Range right{left.to, x.columns};
      trsm(lane, x.part(rows, left), triangle.part(left, left));
      gemm(lane, x.part(rows, right), x.part(rows, left), triangle.part(right, left));
      trsm(lane, x.part(rows, right), triangle.part(right, right));
    }
  }

  void trmm(StreamId lane, View c, View a, View triangle) override {
    check(cublasDtrmm(blas(lane), CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_T,
                      CUBLAS_DIAG_NON_UNIT, blas_int(c.rows), blas_int(c.columns), &minus_one,
                      triangle.data, blas_int(triangle.leading), a.data, blas_int(a.leading),
                      c.data, blas_int(c.leading)),
          operation);
  }

  void inspect(StreamId lane, const potrf::ChecksumPass& inspection) override {
    // Only a pass over the whole matrix has no concurrent GEMM, and may use all multiprocessors.
    const Index blocks = inspection.tolerance.grid.count();
    const bool is_whole =
        2 * inspection.block_rows.size() * inspection.block_columns.size() > blocks * blocks;
    potrf::launch_inspection(stream(lane), inspection, is_whole ? multiprocessors_ : inspectors);
    check(cudaGetLastError(), operation);
  }

  void launch_elementwise(StreamId lane, const potrf::ElementwiseOp& elementwise_op) override {
    potrf::launch_elementwise_kernel(stream(lane), elementwise_op);
    check(cudaGetLastError(), operation);
  }

  EventId mark(StreamId lane) override {
    newest_ = (newest_ + 1) % signals_.size();
    lanes_.at(lane).signal(signals_[newest_].get());
    return newest_;
  }
  void await(StreamId lane, EventId mark) override { lanes_.at(lane).await(signals_[mark].get()); }
  void wait(EventId mark) override { check(cudaEventSynchronize(signals_[mark].get()), operation); }
  void drain() override {
    for (const CudaStream& lane : lanes_) lane.synchronize();
  }

 private:
  static constexpr const char* operation = "running the factorisation";
  static constexpr double one = 1;
  static constexpr double minus_one = -1;
  /// Enough for a block of 8 TiB.
  static constexpr std::size_t progress_counters = (1 << 20) / potrf::tile;

  // Tuned by parameter sweeps on an H200.
  static constexpr Index depth = 2;
  static constexpr Index band = 128;
  /// The multiprocessors for a checksum pass concurrent with GEMM. It is memory-bound and needs no
  /// more.
  static constexpr int inspectors = 64;
  static constexpr Index wide_elements = 1 << 20;
  static constexpr Index wide_depth = 256;
  /// Limits k per GEMM launch: high-priority work can start only when a GEMM tile finishes.
  static constexpr Index longest_slice = 4096;

  cudaStream_t stream(StreamId lane) const { return lanes_.at(lane).stream(); }
  cublasHandle_t blas(StreamId lane) const { return lanes_.at(lane).blas(); }

  std::vector<CudaStream> lanes_;
  std::vector<SharedHandle<cudaEvent_t>> signals_;
  EventId newest_ = 0;
  int multiprocessors_ = 0;
  /// Set only on GPUs without the tile kernels, where cuSOLVER and cuBLAS replace them.
  std::optional<CusolverPotrf> solver_;
  std::optional<LargeTileGemm> wide_gemm_;
  std::shared_ptr<int> progress_;
};

}  // namespace

std::shared_ptr<potrf::Backend> make_cuda_block_backend(int device) {
  // The series of a run execute sequentially, so they can share the streams and workspaces.
  static std::map<int, std::weak_ptr<potrf::Backend>> in_use;
  std::shared_ptr<potrf::Backend> backend = in_use[device].lock();
  if (!backend) in_use[device] = backend = std::make_shared<CudaBlockBackend>(device);
  return backend;
}

}  // namespace breakeven::cuda

extern "C" void breakeven_open_block_backend(int device,
                                             std::shared_ptr<breakeven::potrf::Backend>& backend) {
  backend = breakeven::cuda::make_cuda_block_backend(device);
}
