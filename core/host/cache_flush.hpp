#pragma once

#include <cstddef>
#include <span>

namespace breakeven {

/// Writes back and invalidates the cache lines of `memory` on all cores.
void evict_from_caches(std::span<std::byte> memory);

}  // namespace breakeven
