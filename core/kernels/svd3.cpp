#include <algorithm>
#include <array>
#include <breakeven/svd3.hpp>
#include <breakeven/svd3_lanes.hpp>
#include <stdexcept>

// Highway re-includes this file for each instruction set. Only its headers are used, so that the
// installed library has no dependencies.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#define HWY_IS_DEBUG_BUILD 0
#define HWY_TARGET_INCLUDE "core/kernels/svd3.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "core/kernels/simd_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace breakeven::HWY_NAMESPACE {
namespace {

/// Runs the SIMD kernel over a batch, one block of matrices at a time.
template <class T>
class Blocks {
 public:
  explicit Blocks(const Svd3Batch<T>& batch)
      : batch_(batch),
        streams_(batch.count * svd3_outputs * sizeof(T) > cached_bytes &&
                 is_aligned(batch.factors) && (is_aos() || batch.stride % half == 0)) {}

  void run(std::size_t first, std::size_t last) {
    // Full blocks start at multiples of `block`, which keeps their stores aligned.
    const std::size_t start = std::min(last, hwy::RoundUpTo(first, block));
    const std::size_t end = last - (last - start) % block;
    if (first < start) part_block(first, start - first);
    for (std::size_t at = start; at < end; at += block) {
      const std::size_t next = std::min(at + block, end - block);
      streams_ ? whole_block<true>(at, next) : whole_block<false>(at, next);
    }
    if (end < last) part_block(end, last - end);
    if (streams_) hwy::FlushStream();
  }

 private:
  using Tag = Pair<T>::Tag;
  using Index = hwy::MakeSigned<T>;
  static constexpr Tag tag{};
  static constexpr std::size_t half = hn::MaxLanes(tag);
  static constexpr std::size_t block = 2 * half;
  static constexpr std::size_t line = 64 / sizeof(T);
  /// Larger outputs use non-temporal stores, which avoid reading each cache line first.
  static constexpr std::size_t cached_bytes = 16 << 20;

  /// Gather indices: the source index of each element of a `rows` by `columns` transpose.
  template <std::size_t rows, std::size_t columns>
  static constexpr auto transposition = [] {
    std::array<Index, rows * columns> from{};
    for (std::size_t i = 0; i < from.size(); ++i)
      from[i] = static_cast<Index>(i % columns * rows + i / columns);
    return from;
  }();

  static bool is_aligned(const T* address) {
    return reinterpret_cast<std::uintptr_t>(address) % (half * sizeof(T)) == 0;
  }
  static auto gather(const T* base, const Index* indices) {
    return hn::GatherIndex(tag, base, hn::LoadU(hn::RebindToSigned<Tag>(), indices));
  }

  bool is_aos() const { return batch_.layout == Svd3Layout::aos; }

  struct Loader {
    const T* start;
    std::size_t stride;

    Pair<T> operator()(int k) const {
      return {hn::LoadU(tag, start + k * stride), hn::LoadU(tag, start + k * stride + half)};
    }
  };
  template <bool streams>
  struct Storer {
    T* start;
    std::size_t stride;

    void operator()(int k, const Pair<T>& value) const {
      put<streams>(value.low, start + k * stride);
      put<streams>(value.high, start + k * stride + half);
    }
  };

  template <bool streams>
  static void put(Pair<T>::Half value, T* to) {
    streams ? hn::Stream(value, tag, to) : hn::StoreU(value, tag, to);
  }

  /// Decomposes one block in structure-of-arrays layout.
  template <bool streams>
  HWY_NOINLINE HWY_FLATTEN static void decompose(Loader load, Storer<streams> store) {
    lanes::svd3(load, store);
  }

  /// Decomposes the block at `first` and prefetches the block at `next`.
  template <bool streams>
  void whole_block(std::size_t first, std::size_t next) {
    if (!is_aos()) {
      for (std::size_t k = 0; k < svd3_inputs; ++k) {
        for (std::size_t i = 0; i < block; i += line)
          hwy::Prefetch(batch_.matrices + k * batch_.stride + next + i);
      }
      return decompose<streams>({batch_.matrices + first, batch_.stride},
                                {batch_.factors + first, batch_.stride});
    }
    for (std::size_t i = 0; i < in_.size(); i += half) {
      hwy::Prefetch(batch_.matrices + next * svd3_inputs + i);
      put<false>(
          gather(batch_.matrices + first * svd3_inputs, &transposition<svd3_inputs, block>[i]),
          &in_[i]);
    }
    decompose<false>({in_.data(), block}, {out_.data(), block});
    for (std::size_t i = 0; i < out_.size(); i += half) {
      put<streams>(gather(out_.data(), &transposition<block, svd3_outputs>[i]),
                   batch_.factors + first * svd3_outputs + i);
    }
  }

  void part_block(std::size_t first, std::size_t count) {
    in_.fill(0);
    for (std::size_t i = 0; i < count; ++i) {
      for (int k = 0; k < svd3_inputs; ++k) in_[k * block + i] = batch_.entry(first + i, k);
    }
    decompose<false>({in_.data(), block}, {out_.data(), block});
    for (std::size_t i = 0; i < count; ++i) {
      for (int k = 0; k < svd3_outputs; ++k) batch_.factor(first + i, k) = out_[k * block + i];
    }
  }

  Svd3Batch<T> batch_;
  bool streams_;
  alignas(64) std::array<T, svd3_inputs * block> in_;
  alignas(64) std::array<T, svd3_outputs * block> out_;
};

template <class T>
void decompose_range(const Svd3Batch<T>& batch, std::size_t first, std::size_t last) {
  Blocks<T>(batch).run(first, last);
}

}  // namespace
}  // namespace breakeven::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace breakeven {

Vectors widest_vectors() {
#if HWY_ARCH_X86
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw")) {
    return Vectors::avx512;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    return Vectors::avx2;
  }
#endif
  return Vectors::none;
}

template <class T>
void svd3(const Svd3Batch<T>& batch, std::size_t first, std::size_t last, Vectors vectors) {
  if (!batch.is_valid())
    throw std::invalid_argument("svd3: an array is null, or the stride is less than the count");
  if (vectors > widest_vectors())
    throw std::invalid_argument("svd3: this CPU lacks the vector instructions asked for");
  last = std::min(last, batch.count);
  if (first >= last) return;
#if HWY_TARGETS & HWY_AVX3
  if (vectors == Vectors::avx512) return N_AVX3::decompose_range(batch, first, last);
#endif
#if HWY_TARGETS & HWY_AVX2
  if (vectors == Vectors::avx2) return N_AVX2::decompose_range(batch, first, last);
#endif
  HWY_NAMESPACE::decompose_range(batch, first, last);
}

template void svd3(const Svd3Batch<float>&, std::size_t, std::size_t, Vectors);
template void svd3(const Svd3Batch<double>&, std::size_t, std::size_t, Vectors);

}  // namespace breakeven
#endif
