#pragma once

#include <cmath>

#include "core/host/buffer.hpp"

namespace breakeven::cuda {

/// Allocate device memory and pinned host memory, respectively. Both throw PointUnavailableError.
MemoryBlock allocate_plain(std::size_t bytes);
MemoryBlock allocate_pinned(std::size_t bytes);

template <class T>
std::shared_ptr<T> allocate_device_array(std::size_t count) {
  return std::reinterpret_pointer_cast<T>(allocate_plain(count * sizeof(T)));
}

/// The device memory shared by all executors. Plain and managed memory together never exceed the
/// free memory or the user's limit.
class DeviceMemory {
 public:
  enum class Kind { plain, managed };

  DeviceMemory();

  /// May reallocate, which invalidates `data`. Throws PointUnavailableError.
  void reserve(Kind kind, double bytes);
  std::byte* data(Kind kind) const { return (kind == Kind::plain ? plain_ : managed_).data(); }
  /// The largest size of plain memory for which `reserve` would succeed.
  double get_available_bytes();
  void reset_memory(double limit);

 private:
  /// May reallocate the managed buffer.
  double measure_free_bytes();

  double limit_ = HUGE_VAL;
  GrowableBuffer plain_;
  GrowableBuffer managed_;
};

}  // namespace breakeven::cuda
