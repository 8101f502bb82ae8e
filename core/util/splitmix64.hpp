#pragma once

#include <cstdint>

#include "core/util/host_device.hpp"

namespace breakeven {

/// The SplitMix64 generator: a hash of `counter`, several times faster than std::mt19937_64.
BREAKEVEN_HOST_DEVICE constexpr std::uint64_t random_bits(std::uint64_t counter) {
  std::uint64_t bits = counter * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

}  // namespace breakeven
