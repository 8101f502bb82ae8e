#include "cuda/transfer/parallel_memcpy.hpp"

#include <algorithm>
#include <cstring>

#include "core/host/host_info.hpp"

namespace breakeven::cuda {

void parallel_memcpy_2d(ThreadPool& thread_pool, const Memcpy2dArgs& config) {
  constexpr std::int64_t portion = 64 << 10;
  static const int threads = std::min(describe_host().cpu.usable_cores, 12);
  const std::int64_t total = config.width * config.columns;
  // Dynamic scheduling, so that one slow core does not delay the copy.
  std::atomic<std::int64_t> next = 0;
  thread_pool.spread(threads, (total - 1) / portion + 1, [&](std::int64_t, std::int64_t) {
    for (std::int64_t at = 0; (at = next.fetch_add(portion)) < total;) {
      for (const std::int64_t end = std::min(at + portion, total); at < end;) {
        const std::int64_t column = at / config.width;
        const std::int64_t within = at % config.width;
        const std::int64_t bytes = std::min(config.width - within, end - at);
        std::memcpy(config.to + column * config.to_pitch + within,
                    config.from + column * config.from_pitch + within,
                    static_cast<std::size_t>(bytes));
        at += bytes;
      }
    }
  });
}

}  // namespace breakeven::cuda
