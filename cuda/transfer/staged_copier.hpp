#pragma once

#include <deque>
#include <optional>

#include "core/measure/hardware/executor.hpp"
#include "cuda/runtime/device_state.hpp"
#include "cuda/transfer/parallel_memcpy.hpp"
#include "cuda/transfer/tile_schedule.hpp"
#include "cuda/transfer/timeline_recorder.hpp"

namespace breakeven::cuda {

/// Copies slices between host and device memory. Pinned memory is copied directly. Pageable memory
/// is staged by a thread pool through one ring buffer of pinned chunks per direction.
class StagedCopier {
 public:
  /// Throws PointUnavailableError.
  StagedCopier(DeviceState& device_state, HostMemoryKind host, const CudaStream& up,
               const CudaStream& down, std::optional<TimelineRecorder>& timeline_recorder);

  void bind(const HostOperands& host);

  void upload(const SliceCopy& move);
  /// The copy starts when the event `ready` completes.
  void download(const SliceCopy& move, cudaEvent_t ready);
  /// Blocks until all requested downloads are enqueued; some may be waiting for a free ring chunk.
  void flush_downloads();
  bool has_sent_off_downloads() const {
    return pending_chunks_.empty() || pending_chunks_.back().chunk;
  }
  /// Blocks until all downloads have reached host memory.
  void finish();

 private:
  static constexpr std::size_t chunk_bytes = 4 << 20;
  static constexpr std::size_t ring_chunks = 8;

  struct StagingRing {
    const CudaStream& lane;
    std::vector<SharedHandle<cudaEvent_t>> copied;
    std::size_t turn = 0;
  };

  /// One chunk of a download: its device address, its host destination and, once enqueued, its
  /// index in the ring buffer.
  struct PendingChunk {
    const std::byte* source = nullptr;
    Memcpy2dArgs delivery;
    cudaEvent_t ready = nullptr;
    std::optional<std::size_t> chunk;
  };

  std::byte* chunk_address(const StagingRing& ring, std::size_t chunk) const;
  void carry(const StagingRing& ring, void* to, std::int64_t to_pitch, const void* from,
             std::int64_t from_pitch, const Operand& slice);
  /// Enqueues pending chunks while the ring has space, and copies completed ones to their
  /// destinations.
  void poll_downloads();

  DeviceState& device_state_;
  std::optional<TimelineRecorder>& timeline_recorder_;
  bool is_staged_;
  HostOperands host_;

  StagingRing up_;
  StagingRing down_;
  std::deque<PendingChunk> pending_chunks_;
};

}  // namespace breakeven::cuda
