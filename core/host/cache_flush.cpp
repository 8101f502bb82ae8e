#include "core/host/cache_flush.hpp"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace breakeven {
namespace {

#if defined(__x86_64__)

bool has_unordered_flush() {
  unsigned unused = 0;
  unsigned features = 0;
  return __get_cpuid_count(7, 0, &unused, &features, &unused, &unused) != 0 &&
         (features & bit_CLFLUSHOPT) != 0;
}

void evict_line(const std::byte& line) {
  // `clflush` is ordered per line, which makes it many times slower than `clflushopt`.
  static const bool unordered = has_unordered_flush();
  if (unordered) {  // NOLINT(bugprone-branch-clone): the instructions differ
    asm volatile("clflushopt %0" : : "m"(line) : "memory");
  } else {
    asm volatile("clflush %0" : : "m"(line) : "memory");
  }
}

void await_evictions() { asm volatile("mfence" : : : "memory"); }

#elif defined(__aarch64__)

void evict_line(const std::byte& line) { asm volatile("dc civac, %0" : : "r"(&line) : "memory"); }

void await_evictions() { asm volatile("dsb sy" : : : "memory"); }

#else
#error "Breakeven knows how to empty the caches of x86-64 and 64-bit Arm only"
#endif

}  // namespace

void evict_from_caches(std::span<std::byte> memory) {
  constexpr std::size_t line_bytes = 64;
  for (std::size_t i = 0; i < memory.size(); i += line_bytes) evict_line(memory[i]);
  await_evictions();
}

}  // namespace breakeven
