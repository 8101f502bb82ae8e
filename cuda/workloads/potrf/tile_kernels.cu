#include <algorithm>
#include <cuda/atomic>

#include "cuda/workloads/potrf/kernels.hpp"

// The library POTRF and TRSM launch sequences of small kernels. While a long GEMM occupies the GPU,
// each launch waits for a free multiprocessor, so each operation is a single kernel here.
namespace breakeven::potrf {
namespace {

constexpr int tile_warps = 4;

#if __CUDA_ARCH__ >= 900

/// `rsqrt` without its branch for denormals, which would prevent overlap with adjacent
/// instructions.
__device__ double inverse_root(double value) {
  double guess = 0;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(value));
  const double miss = fma(-value * guess, guess, 1.0);
  return fma(guess * miss, fma(miss, 0.375, 0.5), guess);
}

/// One warp's work on one tile of X in X T' = A, where T is a lower triangle. If X is T itself,
/// this is a Cholesky factorization.
///
/// Loads are unconditional, since the compiler would serialize conditional ones. Out-of-range
/// indices are clamped to the last row or column, and the results for them are not stored.
class TileWork {
 public:
  using Scratch = double[tile][tile + 2];

  __device__ TileWork(View x, View triangle, int tile_row, int tile_column, Scratch& scratch)
      : x_(x),
        triangle_(triangle),
        top_(tile_row * tile),
        left_(tile_column * tile),
        height_(min(tile, static_cast<int>(x.rows) - top_)),
        width_(min(tile, static_cast<int>(x.columns) - left_)),
        scratch_(scratch) {
#pragma unroll
    for (int i = 0; i < tile; ++i) {
      rest_[i] = -*x_.at(top_ + min(row_of(i), height_ - 1), left_ + min(column_of(i), width_ - 1));
    }
  }

  /// Subtracts the contributions of the tiles [from, to) in the same tile row.
  __device__ void gather(int from, int to) {
    constexpr int depth = 4;
    for (int first = from * tile + member(); first < to * tile; first += tile) {
      double a[tile / depth][4];
      double b[tile / depth][4];
#pragma unroll
      for (int i = 0; i < tile; ++i) {
        const int row = i % 4 * 8 + group();
        const int column = first + i / 4 * depth;
        a[i / 4][i % 4] = *x_.at(top_ + min(row, height_ - 1), column);
        b[i / 4][i % 4] = *triangle_.at(left_ + min(row, width_ - 1), column);
      }
      // Keeps all loads ahead of the arithmetic, so that their latencies overlap.
      __syncwarp();
#pragma unroll
      for (int k = 0; k < tile / depth; ++k) {
#pragma unroll
        for (int i = 0; i < tile; i += 4) {
          asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
              "{%0,%1,%2,%3};"
              : "+d"(rest_[i]), "+d"(rest_[i + 1]), "+d"(rest_[i + 2]), "+d"(rest_[i + 3])
              : "d"(a[k][i / 16 * 2]), "d"(a[k][i / 16 * 2 + 1]), "d"(b[k][i / 4 % 4]));
        }
      }
    }
  }

  /// Redistributes the accumulator so that each thread holds one row.
  __device__ void deal() {
#pragma unroll
    for (int i = 0; i < tile; ++i) scratch_[column_of(i)][row_of(i)] = -rest_[i];
    __syncwarp();
#pragma unroll
    for (int k = 0; k < tile; ++k) row_[k] = scratch_[k][lane()];
    __syncwarp();
  }

  /// Returns the first column (1-based) with a non-positive pivot, or 0.
  __device__ int factor() {
    int failure = tile;
#pragma unroll
    for (int k = 0; k < tile; ++k) {
      scratch_[k][lane()] = row_[k];
      __syncwarp();
      failure = min(failure, scratch_[k][k] > 0 ? tile : k);
      const double scale = inverse_root(scratch_[k][k]);
      row_[k] *= scale;
      eliminate(k, row_[k] * scale);
    }
    return failure < width_ ? left_ + failure + 1 : 0;
  }

  /// Uses substitution, since multiplying by an inverse loses accuracy on ill-conditioned matrices.
  __device__ void solve() {
    double part[tile];
#pragma unroll
    for (int k = 0; k < tile; ++k) {
      part[k] = *triangle_.at(left_ + min(lane(), width_ - 1), left_ + min(k, width_ - 1));
    }
#pragma unroll
    for (int k = 0; k < tile; ++k) scratch_[k][lane()] = part[k];
    scratch_[lane()][lane()] = 1 / scratch_[lane()][lane()];
    __syncwarp();
#pragma unroll
    for (int k = 0; k < tile; ++k) {
      row_[k] *= scratch_[k][k];
      eliminate(k, row_[k]);
    }
  }

  __device__ void store(bool on_diagonal) {
    const int count = lane() >= height_ ? 0 : on_diagonal ? lane() + 1 : width_;
    double* element = x_.at(top_ + lane(), left_);
#pragma unroll
    for (int k = 0; k < tile; ++k, element += x_.leading) {
      if (k < count) *element = row_[k];
    }
    __syncwarp();
  }

 private:
  __device__ static int lane() { return static_cast<int>(threadIdx.x); }
  // The MMA instruction distributes its operands over eight groups of four threads.
  __device__ static int group() { return lane() / 4; }
  __device__ static int member() { return lane() % 4; }
  __device__ static int row_of(int i) { return i / 16 * 16 + i % 4 / 2 * 8 + group(); }
  __device__ static int column_of(int i) { return i / 4 % 4 * 8 + 2 * member() + i % 2; }

  __device__ void eliminate(int k, double multiple) {
#pragma unroll
    for (int j = k + 1; j < tile; ++j) row_[j] -= multiple * scratch_[k][j];
  }

  View x_;
  View triangle_;
  int top_;
  int left_;
  int height_;
  int width_;
  Scratch& scratch_;
  double rest_[tile];  ///< The accumulator; negated, since MMA only adds.
  double row_[tile];
};

using Counter = ::cuda::atomic_ref<int, ::cuda::thread_scope_device>;

/// Spins until both counters exceed `value`, and returns the smaller.
__device__ int once_above(int& first, int& second, int value) {
  int seen = 0;
  do {
    seen = __reduce_min_sync(
        ~0U, Counter(threadIdx.x % 2 == 0 ? first : second).load(::cuda::memory_order_acquire));
  } while (seen <= value);
  __syncwarp();
  return seen;
}

#endif

// Warps claim tiles in column-major order, and `progress` counts the finished tiles in each row. A
// tile waits only for tiles claimed before it, so no scheduling order can deadlock.
__global__ __launch_bounds__(tile_warps * 32) void factor_tiles(View block, int* progress,
                                                                StepStatus* report) {
#if __CUDA_ARCH__ >= 900
  __shared__ __align__(16) TileWork::Scratch scratch[tile_warps];
  const auto tiles = static_cast<int>((block.rows + tile - 1) / tile);
  const int total = tiles * (tiles + 1) / 2;
  for (;;) {
    int row = __shfl_sync(~0U, threadIdx.x == 0 ? Counter(progress[tiles])++ : 0, 0);
    if (row >= total) {
      // The last warp to exit resets `progress` for the next launch.
      if (row < total + gridDim.x * tile_warps - 1) return;
      for (auto i = static_cast<int>(threadIdx.x); i <= tiles; i += 32) progress[i] = 0;
      return;
    }
    int column = 0;
    while (row >= tiles) row -= tiles - ++column;
    TileWork work(block, block, row, column, scratch[threadIdx.y]);
    for (int done = 0; done < column;) {
      const int ready = min(column, once_above(progress[row], progress[column], done));
      work.gather(done, ready);
      done = ready;
    }
    work.deal();
    if (row != column) {
      once_above(progress[column], progress[column], column);
      work.solve();
    } else if (const int failure = work.factor(); failure != 0 && threadIdx.x == 0) {
      volatile int& pivot = report->pivot;
      if (pivot == 0) pivot = failure;
      __threadfence_system();
    }
    work.store(row == column);
    if (threadIdx.x == 0) Counter(progress[row]).store(column + 1, ::cuda::memory_order_release);
  }
#endif
}

// Rows are independent, so each warp solves one tile row from left to right.
__global__ __launch_bounds__(tile_warps * 32) void solve_tiles(View x, View triangle) {
#if __CUDA_ARCH__ >= 900
  __shared__ __align__(16) TileWork::Scratch scratch[tile_warps];
  const auto row = static_cast<int>(blockIdx.x * tile_warps + threadIdx.y);
  for (int column = 0; row * tile < x.rows && column * tile < x.columns; ++column) {
    TileWork work(x, triangle, row, column, scratch[threadIdx.y]);
    work.gather(0, column);
    work.deal();
    work.solve();
    work.store(false);
  }
#endif
}

}  // namespace

bool has_tile_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, solve_tiles) == cudaSuccess &&
         attributes.ptxVersion >= 90;
}

void launch_potrf(cudaStream_t stream, View block, int* progress, StepStatus* report) {
  // More thread blocks would only spin, and occupy multiprocessors that GEMM could use.
  const auto groups =
      static_cast<unsigned>(std::clamp<Index>(block.rows * block.rows / (256 * 256), 4, 128));
  factor_tiles<<<groups, dim3(32, tile_warps), 0, stream>>>(block, progress, report);
}

void launch_trsm(cudaStream_t stream, View x, View triangle) {
  constexpr int rows = tile * tile_warps;
  solve_tiles<<<static_cast<unsigned>((x.rows + rows - 1) / rows), dim3(32, tile_warps), 0,
                stream>>>(x, triangle);
}

}  // namespace breakeven::potrf
