#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace breakeven {

/// An owning pointer whose deleter matches its allocator.
using MemoryBlock = std::shared_ptr<std::byte>;

/// Allocates whole pages of host memory, already faulted in. Throws PointUnavailableError.
MemoryBlock allocate_pages(std::size_t bytes);

/// An allocation reused across sizes, because allocating takes longer than most measurements.
class GrowableBuffer {
 public:
  /// `allocate` must throw PointUnavailableError when memory runs out.
  explicit GrowableBuffer(std::function<MemoryBlock(std::size_t)> allocate)
      : allocate_(std::move(allocate)) {}

  std::byte* data() const { return block_.get(); }
  std::size_t capacity() const { return capacity_; }
  /// The number of bytes by which `bytes` exceeds the capacity; 0 if it does not.
  double shortfall(double bytes) const;

  /// Grows the capacity to `bytes`, plus up to `spare` bytes so that small steps seldom reallocate.
  /// Growing discards the contents. Throws PointUnavailableError, and then keeps the old capacity.
  void reserve(double bytes, double spare);
  void release();

 private:
  std::function<MemoryBlock(std::size_t)> allocate_;
  MemoryBlock block_;
  std::size_t capacity_ = 0;
};

/// `bytes` rounded up to a multiple of `alignment`.
double aligned(double bytes, double alignment);

}  // namespace breakeven
