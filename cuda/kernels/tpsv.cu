// One launch solves the whole system. Each block owns 64 unknowns: it applies the tiles left of its
// diagonal as their unknowns are published, and then solves its diagonal tile.
#include <breakeven/tpsv.hpp>
#include <cmath>
#include <cstdint>

namespace breakeven {
namespace {

constexpr int tile = 64;
constexpr int warp_lanes = 32;
constexpr int warps = 8;
constexpr int threads = warps * warp_lanes;
constexpr int strip = tile / warps;   // Packed rows or columns of a tile per warp.
constexpr int quad = threads / tile;  // Threads per row or column of the diagonal tile.
constexpr unsigned whole_warp = 0xffffffff;
/// Multiplying by the inverse can scale the residual by the tile's condition number. Above this
/// limit, use forward substitution.
constexpr float worst_condition = 16;

/// Maps every case to a lower triangular system solved forwards. A packed triangle read from its
/// end is the opposite triangle with rows and columns reversed, so a backward solve only negates
/// the strides.
template <class T, bool by_rows>
struct LowerSystem {
  const T* packed;
  T* x;
  std::int64_t packed_step;
  std::int64_t x_step;
  int n;
  bool unit;

  /// `row` is clamped to n - 1. Results for rows past the end are never used.
  __device__ T at(int row, int column) const {
    const std::int64_t r = min(row, n - 1);
    const std::int64_t c = column;
    return __ldg(packed + packed_step * (by_rows ? r * (r + 1) / 2 + c
                                                 : c * (2 * std::int64_t{n} - c - 1) / 2 + r));
  }
};

template <class T>
struct Shared {
  /// The diagonal tile L, and above it the transpose of its inverse. Padded against bank conflicts.
  T square[tile][tile + quad];
  T reciprocals[tile];
  T known[2][tile];
  T partial[warps][tile];
  T rest[tile];
  int first_row;

  __device__ T& lower(int row, int column) { return square[row][column]; }
  __device__ T& inverse(int row, int column) { return square[column][row + 1]; }
};

// Each unknown doubles as its ready flag: `board` is initialized to all one bits, a NaN that is
// never published. A single word needs no memory fence, which halves the block-to-block latency.
__device__ bool is_blank(double value) { return __double_as_longlong(value) == -1; }
__device__ bool is_blank(float value) { return __float_as_int(value) == -1; }

/// One thread's elements of a tile. Lanes run along the packed direction, so that loads coalesce.
template <class T, bool by_rows>
struct Fragment {
  static constexpr int rows = by_rows ? strip : 2;
  static constexpr int columns = by_rows ? 2 : strip;

  static __device__ int along(int i) { return threadIdx.x % warp_lanes + i * warp_lanes; }
  static __device__ int across(int i) { return threadIdx.x / warp_lanes * strip + i; }
  static __device__ int row(int i) { return by_rows ? across(i) : along(i); }
  static __device__ int column(int j) { return by_rows ? along(j) : across(j); }

  template <class Function>
  static __device__ void for_each(Function function) {
#pragma unroll
    for (int j = 0; j < columns; ++j) {
#pragma unroll
      for (int i = 0; i < rows; ++i) function(i, j);
    }
  }

  T values[rows][columns];
  T unknown;  ///< Prefetched from `board` by the first `tile` threads; may still be blank.
};

template <class T, bool by_rows>
__device__ void load_diagonal_tile(const LowerSystem<T, by_rows>& system, Shared<T>& shared) {
  using Share = Fragment<T, by_rows>;
  const int first = shared.first_row;
  Share share;
  Share::for_each([&](int i, int j) {
    const int row = Share::row(i);
    const int column = Share::column(j);
    const bool is_stored = first + row < system.n && column + system.unit <= row;
    share.values[i][j] = is_stored ? system.at(first + row, first + column) : T(row == column);
  });
  Share::for_each(
      [&](int i, int j) { shared.lower(Share::row(i), Share::column(j)) = share.values[i][j]; });
  __syncthreads();
  if (const int row = threadIdx.x; row < tile) shared.reciprocals[row] = 1 / shared.lower(row, row);
  __syncthreads();
}

/// The sum of `term(row, column)` over a row of a triangle, in each thread of that row's quad.
template <class Term>
__device__ auto row_sum(Term term) {
  const int row = threadIdx.x / quad;
  decltype(term(0, 0)) sums[2] = {};
#pragma unroll
  for (int i = 0; i < tile / quad; ++i) {
    if (const int column = i * quad + threadIdx.x % quad; column <= row)
      sums[i % 2] += term(row, column);
  }
  auto sum = sums[0] + sums[1];
  sum += __shfl_xor_sync(whole_warp, sum, 1);
  return sum + __shfl_xor_sync(whole_warp, sum, 2);
}

/// Inverts the diagonal tile, one column per quad. Returns whether its condition number is at most
/// `worst_condition`.
template <class T>
__device__ bool invert(Shared<T>& shared) {
  const int column = threadIdx.x / quad;
  const int part = threadIdx.x % quad;
  T values[tile / quad];
#pragma unroll
  for (int i = 0; i < tile / quad; ++i) values[i] = T(i * quad + part == column);
#pragma unroll
  for (int k = 0; k < tile; ++k) {
    const T solved =
        __shfl_sync(whole_warp, values[k / quad] * shared.reciprocals[k], k % quad, quad);
    if (part == 0 && k >= column) shared.inverse(k, column) = solved;
#pragma unroll
    for (int i = k / quad; i < tile / quad; ++i) {
      if (const int row = i * quad + part; row > k) values[i] -= shared.lower(row, k) * solved;
    }
  }
  // Skeel's condition number, the largest row sum of |inverse| |L|.
  const T norm = row_sum([&](int r, int c) { return fabs(shared.lower(r, c)); });
  if (part == 0) shared.rest[column] = norm;
  __syncthreads();
  const T condition =
      row_sum([&](int r, int c) { return fabs(shared.inverse(r, c)) * shared.rest[c]; });
  return __syncthreads_and(condition <= worst_condition);
}

/// Stores in `shared.rest` the right-hand side minus the contributions of all tiles left of the
/// diagonal.
template <class T, bool by_rows>
__device__ void apply_known(const LowerSystem<T, by_rows>& system, const volatile T* board,
                            Shared<T>& shared, T right_side) {
  using Share = Fragment<T, by_rows>;
  const int first = shared.first_row;
  const bool fetches = threadIdx.x < tile;
  T sums[Share::rows] = {};
  const auto load = [&](Share& share, int start) {
    if (start >= first) return;
    if (fetches) share.unknown = board[start + threadIdx.x];
    Share::for_each([&](int i, int j) {
      share.values[i][j] = system.at(first + Share::row(i), start + Share::column(j));
    });
  };
  const auto apply = [&](Share& share, int start, T* known) {
    if (start >= first) return;
    if (fetches) {
      // Blocks far from tile `start` poll less often, so that they do not delay the next block.
      const int pause = min((first - start) / tile - 2, 32) * 32;
      while (is_blank(share.unknown) && is_blank(share.unknown = board[start + threadIdx.x])) {
        if (pause > 0) __nanosleep(pause);
      }
      known[threadIdx.x] = share.unknown;
    }
    __syncthreads();
    Share::for_each([&](int i, int j) { sums[i] += share.values[i][j] * known[Share::column(j)]; });
  };
  // Double buffering: the loads of two tiles are in flight while the block waits.
  Share even;
  Share odd;
  load(even, 0);
  for (int start = 0; start < first; start += 2 * tile) {
    load(odd, start + tile);
    apply(even, start, shared.known[0]);
    load(even, start + 2 * tile);
    apply(odd, start + tile, shared.known[1]);
  }

  const int lane = threadIdx.x % warp_lanes;
  if constexpr (by_rows) {
    // Each shuffle halves the rows per lane, until four lanes hold the partial sums of each row.
#pragma unroll
    for (int kept = strip / 2; kept > 0; kept /= 2) {
      const bool keeps_top = (lane & kept) != 0;
#pragma unroll
      for (int i = 0; i < kept; ++i) {
        sums[i] = (keeps_top ? sums[i + kept] : sums[i]) +
                  __shfl_xor_sync(whole_warp, keeps_top ? sums[i] : sums[i + kept], kept);
      }
    }
    shared.partial[lane / strip][Share::row(lane % strip)] = sums[0];
  } else {
    for (int i = 0; i < Share::rows; ++i)
      shared.partial[threadIdx.x / warp_lanes][Share::row(i)] = sums[i];
  }
  __syncthreads();
  if (fetches) {
    T halves[2] = {};
    for (int i = 0; i < (by_rows ? warp_lanes / strip : warps); ++i)
      halves[i % 2] += shared.partial[i][threadIdx.x];
    shared.rest[threadIdx.x] = right_side - (halves[0] + halves[1]);
  }
  __syncthreads();
}

/// Forward substitution by one warp, two rows per lane.
template <class T, class Publish>
__device__ void substitute(Shared<T>& shared, Publish publish) {
  const int lane = threadIdx.x;
  T rest[2] = {shared.rest[lane], shared.rest[lane + warp_lanes]};
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    const int row = half * warp_lanes + lane;
    const T reciprocal = shared.reciprocals[row];
#pragma unroll 16
    for (int k = 0; k < warp_lanes; ++k) {
      const T factor = shared.lower(row, half * warp_lanes + k);
      const T solved = __shfl_sync(whole_warp, rest[half] * reciprocal, k);
      if (lane > k) rest[half] -= factor * solved;
      if (half == 0) rest[1] -= shared.lower(row + warp_lanes, k) * solved;
    }
    publish(row, rest[half] * reciprocal);
  }
}

template <class T, bool by_rows>
__global__ void __launch_bounds__(threads, 2)
    solve(const LowerSystem<T, by_rows> system, int* last_claimed, volatile T* board) {
  __shared__ Shared<T> shared;
  // Rows are assigned in block start order, so a block waits only for blocks that have started.
  if (threadIdx.x == 0) shared.first_row = (atomicAdd(last_claimed, 1) + 1) * tile;
  __syncthreads();
  const int first = shared.first_row;
  const int own_row = first + threadIdx.x % tile;
  const T right_side =
      threadIdx.x < tile && own_row < system.n ? system.x[own_row * system.x_step] : 0;
  load_diagonal_tile(system, shared);
  // The first two blocks have no waiting time that would hide the inversion.
  const bool has_inverse = first >= 2 * tile && invert(shared);
  apply_known(system, board, shared, right_side);

  const auto publish = [&](int row, T value) {
    if (first + row >= system.n) return;
    board[first + row] = is_blank(value) ? T(NAN) : value;
    system.x[(first + row) * system.x_step] = value;
  };
  if (has_inverse) {
    const T value = row_sum([&](int r, int c) { return shared.inverse(r, c) * shared.rest[c]; });
    if (threadIdx.x % quad == 0) publish(threadIdx.x / quad, value);
  } else if (threadIdx.x < warp_lanes) {
    substitute(shared, publish);
  }
}

template <class T, bool by_rows>
cudaError_t launch(TriangularSystem system, int n, const T* packed, T* x, int incx, void* workspace,
                   cudaStream_t stream) {
  const std::int64_t last = n - 1;
  const int step = system.upper == by_rows ? 1 : -1;
  const std::int64_t x_step = std::int64_t{incx} * step;
  const LowerSystem<T, by_rows> lower{step > 0 ? packed : packed + last * (last + 3) / 2,
                                      x_step > 0 ? x : x - last * x_step,
                                      step,
                                      x_step,
                                      n,
                                      system.unit};
  const cudaError_t status = cudaMemsetAsync(workspace, 0xff, tpsv_workspace_bytes(n), stream);
  if (status != cudaSuccess) return status;
  T* board = static_cast<T*>(workspace);
  const cudaLaunchConfig_t config{dim3((n - 1) / tile + 1), dim3(threads), 0, stream};
  return cudaLaunchKernelEx(&config, solve<T, by_rows>, lower, reinterpret_cast<int*>(board + n),
                            board);
}

template <class T>
cudaError_t enqueue(TriangularSystem system, int n, const T* packed, T* x, int incx,
                    void* workspace, cudaStream_t stream) {
  if (n < 0 || incx == 0) return cudaErrorInvalidValue;
  if (n == 0) return cudaSuccess;
  return (system.transposed ? launch<T, true> : launch<T, false>)(system, n, packed, x, incx,
                                                                  workspace, stream);
}

}  // namespace

cudaError_t tpsv(TriangularSystem system, int n, const double* packed, double* x, int incx,
                 void* workspace, cudaStream_t stream) {
  return enqueue(system, n, packed, x, incx, workspace, stream);
}

cudaError_t tpsv(TriangularSystem system, int n, const float* packed, float* x, int incx,
                 void* workspace, cudaStream_t stream) {
  return enqueue(system, n, packed, x, incx, workspace, stream);
}

}  // namespace breakeven
