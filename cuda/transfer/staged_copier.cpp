#include "cuda/transfer/staged_copier.hpp"

#include <algorithm>

#include "cuda/runtime/error_check.hpp"

namespace breakeven::cuda {
namespace {

/// Splits `move` into chunks of at most `maximum` bytes, and calls `take` with each chunk's host
/// offset, device offset, width and column count.
template <class Take>
void for_each_chunk(const SliceCopy& move, std::int64_t maximum, Take take) {
  const Operand& slice = move.slice;
  const std::int64_t columns = std::max<std::int64_t>(1, maximum / slice.width);
  for (std::int64_t column = 0; column < slice.columns; column += columns) {
    for (std::int64_t byte = 0; byte < slice.width; byte += maximum) {
      take(move.host_offset + column * slice.pitch + byte,
           move.device_offset + column * slice.width + byte, std::min(maximum, slice.width - byte),
           std::min(columns, slice.columns - column));
    }
  }
}

}  // namespace

StagedCopier::StagedCopier(DeviceState& device_state, HostMemoryKind host, const CudaStream& up,
                           const CudaStream& down,
                           std::optional<TimelineRecorder>& timeline_recorder)
    : device_state_(device_state),
      timeline_recorder_(timeline_recorder),
      is_staged_(host == HostMemoryKind::pageable),
      up_{up},
      down_{down} {
  if (!is_staged_) return;
  device_state_.staging.reserve(2 * ring_chunks * chunk_bytes, 0);
  for (StagingRing* ring : {&up_, &down_})
    std::generate_n(std::back_inserter(ring->copied), ring_chunks, create_event);
}

void StagedCopier::bind(const HostOperands& host) { host_ = host; }

std::byte* StagedCopier::chunk_address(const StagingRing& ring, std::size_t chunk) const {
  return device_state_.staging.data() + ((&ring == &up_ ? 0 : ring_chunks) + chunk) * chunk_bytes;
}

void StagedCopier::carry(const StagingRing& ring, void* to, std::int64_t to_pitch, const void* from,
                         std::int64_t from_pitch, const Operand& slice) {
  const bool is_up = &ring == &up_;
  timed(timeline_recorder_, is_up ? Phase::upload : Phase::download, ring.lane, [&] {
    ring.lane.copy(to, to_pitch, from, from_pitch, slice,
                   is_up ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost);
  });
}

void StagedCopier::upload(const SliceCopy& move) {
  std::byte* device = device_state_.memory.data(DeviceMemory::Kind::plain);
  const std::byte* host = host_.inputs[move.operand];
  if (!is_staged_) {
    return carry(up_, device + move.device_offset, move.slice.width, host + move.host_offset,
                 move.slice.pitch, move.slice);
  }
  for_each_chunk(
      move, chunk_bytes,
      [&](std::int64_t from, std::size_t to, std::int64_t width, std::int64_t columns) {
        const std::size_t chunk = up_.turn++ % ring_chunks;
        do {
          poll_downloads();
        } while (!is_event_complete(up_.copied[chunk].get()));
        parallel_memcpy_2d(
            device_state_.thread_pool,
            {chunk_address(up_, chunk), width, host + from, move.slice.pitch, width, columns});
        carry(up_, device + to, width, chunk_address(up_, chunk), width, {width, columns});
        up_.lane.signal(up_.copied[chunk].get());
      });
}

void StagedCopier::download(const SliceCopy& move, cudaEvent_t ready) {
  const std::byte* device = device_state_.memory.data(DeviceMemory::Kind::plain);
  std::byte* host = host_.outputs[move.operand];
  if (!is_staged_) {
    down_.lane.await(ready);
    return carry(down_, host + move.host_offset, move.slice.pitch, device + move.device_offset,
                 move.slice.width, move.slice);
  }
  for_each_chunk(
      move, chunk_bytes,
      [&](std::int64_t to, std::size_t from, std::int64_t width, std::int64_t columns) {
        pending_chunks_.push_back(
            {device + from, {host + to, move.slice.pitch, nullptr, width, width, columns}, ready});
      });
  poll_downloads();
}

void StagedCopier::poll_downloads() {
  while (!pending_chunks_.empty()) {
    for (std::size_t i = 0; i < std::min(pending_chunks_.size(), ring_chunks); ++i) {
      PendingChunk& pending_chunk = pending_chunks_[i];
      if (pending_chunk.chunk) continue;
      pending_chunk.chunk = down_.turn++ % ring_chunks;
      std::byte* staged = chunk_address(down_, *pending_chunk.chunk);
      Memcpy2dArgs& delivery = pending_chunk.delivery;
      delivery.from = staged;
      down_.lane.await(pending_chunk.ready);
      carry(down_, staged, delivery.width, pending_chunk.source, delivery.width,
            {delivery.width, delivery.columns});
      down_.lane.signal(down_.copied[*pending_chunk.chunk].get());
    }
    if (!is_event_complete(down_.copied[*pending_chunks_.front().chunk].get())) return;
    parallel_memcpy_2d(device_state_.thread_pool, pending_chunks_.front().delivery);
    pending_chunks_.pop_front();
  }
}

void StagedCopier::flush_downloads() {
  while (!has_sent_off_downloads()) poll_downloads();
}

void StagedCopier::finish() {
  while (!pending_chunks_.empty()) poll_downloads();
  device_state_.thread_pool.stop_spinning();
  down_.lane.synchronize();
}

}  // namespace breakeven::cuda
