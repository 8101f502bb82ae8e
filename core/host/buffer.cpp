#include "core/host/buffer.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <format>

#include "core/model/error.hpp"

namespace breakeven {

MemoryBlock allocate_pages(std::size_t bytes) {
  void* address = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  if (address == MAP_FAILED) {
    throw PointUnavailableError(
        SkipCause::memory, "the system refused the host memory that it needs; check ulimit -v");
  }
  return {static_cast<std::byte*>(address), [bytes](std::byte* start) { munmap(start, bytes); }};
}

double GrowableBuffer::shortfall(double bytes) const {
  return std::max(0.0, bytes - static_cast<double>(capacity_));
}

void GrowableBuffer::reserve(double bytes, double spare) {
  if (shortfall(bytes) == 0) return;
  const std::size_t old = capacity_;
  const auto requested_bytes =
      static_cast<std::size_t>(std::clamp(1.25 * static_cast<double>(old), bytes, bytes + spare));
  release();
  try {
    block_ = allocate_(requested_bytes);
    capacity_ = requested_bytes;
  } catch (const PointUnavailableError& shortage) {
    // Restore the old capacity, which other instances of this measurement have reserved.
    try {
      if (old > 0) block_ = allocate_(old);
    } catch (const PointUnavailableError&) {
      throw MeasurementError(
          std::format("{}, and another program took what this one had", shortage.what()));
    }
    capacity_ = old;
    throw;
  }
}

void GrowableBuffer::release() {
  block_.reset();
  capacity_ = 0;
}

double aligned(double bytes, double alignment) { return std::ceil(bytes / alignment) * alignment; }

}  // namespace breakeven
