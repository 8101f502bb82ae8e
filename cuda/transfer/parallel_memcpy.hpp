#pragma once

#include <cstddef>
#include <cstdint>

#include "core/host/thread_pool.hpp"

namespace breakeven::cuda {

/// A 2D copy within host memory: `columns` columns of `width` bytes.
struct Memcpy2dArgs {
  std::byte* to = nullptr;
  std::int64_t to_pitch = 0;
  const std::byte* from = nullptr;
  std::int64_t from_pitch = 0;
  std::int64_t width = 0;
  std::int64_t columns = 0;
};

/// Uses several threads, since one core cannot saturate the host-device interconnect.
void parallel_memcpy_2d(ThreadPool& thread_pool, const Memcpy2dArgs& config);

}  // namespace breakeven::cuda
