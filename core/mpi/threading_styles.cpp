#include "core/mpi/threading_styles.hpp"

#include <omp.h>

namespace breakeven::mpi {
namespace {

void add_up(std::uint32_t* send, const Slice& slice, const CommSchedule& schedule) {
  std::uint32_t* sum = send + slice.offset;
  const std::size_t count = slice.count;
  for (int thread = 1; thread < schedule.threads; ++thread) {
    const std::uint32_t* so_far = thread == 1 ? sum + schedule.message_ints : sum;
    const std::uint32_t* term = sum + (thread + 1) * schedule.message_ints;
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i) sum[i] = so_far[i] + term[i];
  }
}

void work(ExecutionState& p, const ThreadWork& share, std::uint32_t repetition) {
  if (!p.touches) return;
  for (const Slice& slice : share.reads) {
    if (matches(p.host.receive, slice, repetition)) continue;
#pragma omp critical
    if (p.fault.empty()) p.fault = fault_of(p.host.receive, slice, repetition);
  }
  for (const Slice& slice : share.fills) fill(p.host.send, slice, repetition);
  if (share.sum.count > 0) add_up(p.host.send, share.sum, p.schedule);
}

MessageSegment whole_lane(const CommSchedule& schedule, const Buffers& buffers) {
  return {buffers.send, buffers.receive, static_cast<int>(schedule.message_ints)};
}

void play_masteronly(ExecutionState& p, std::uint32_t first, std::uint32_t end) {
  const MessageSegment lane = whole_lane(p.schedule, p.host);
  for (std::uint32_t repetition = first; repetition != end; ++repetition) {
    for (const CommStep& step : p.schedule.steps) {
      if (step.mpi_call) {
        step.mpi_call(lane);
      } else if (p.touches) {
#pragma omp parallel num_threads(p.schedule.threads)
        work(p, step.shares[omp_get_thread_num()], repetition);
      }
    }
  }
}

void play_funnelled(ExecutionState& p, std::uint32_t first, std::uint32_t end) {
  const MessageSegment lane = whole_lane(p.schedule, p.host);
#pragma omp parallel num_threads(p.schedule.threads)
  {
    const int thread = omp_get_thread_num();
    bool in_mpi_call = static_cast<bool>(p.schedule.steps.front().mpi_call);
    for (std::uint32_t repetition = first; repetition != end; ++repetition) {
      for (const CommStep& step : p.schedule.steps) {
        if (in_mpi_call != static_cast<bool>(step.mpi_call)) {
          in_mpi_call = !in_mpi_call;
#pragma omp barrier
        }
        if (!in_mpi_call) work(p, step.shares[thread], repetition);
        if (in_mpi_call && thread == 0) step.mpi_call(lane);
      }
    }
  }
}

void play_multiple(ExecutionState& p, std::uint32_t first, std::uint32_t end) {
#pragma omp parallel num_threads(p.schedule.threads)
  {
    const int thread = omp_get_thread_num();
    const std::size_t count = p.schedule.message_ints / p.schedule.threads;
    const MessageSegment lane{p.host.send + thread * count, p.host.receive + thread * count,
                              static_cast<int>(count), thread};
    for (std::uint32_t repetition = first; repetition != end; ++repetition) {
      for (const CommStep& step : p.schedule.steps)
        step.mpi_call ? step.mpi_call(lane) : work(p, step.shares[thread], repetition);
    }
  }
}

/// Executes the work of the schedule's only thread on the GPU.
void work_on_gpu(ExecutionState& p, const ThreadWork& share, std::uint32_t repetition) {
  const bool is_staged = p.style == CommStyle::gpu_staged;
  const auto ints = [](std::uint32_t* buffer, const Slice& slice) {
    return GpuBuffers::Ints(buffer + slice.offset, slice.count);
  };
  for (const Slice& slice : share.reads) {
    if (is_staged) p.gpu->copy(ints(p.host.receive, slice), ints(p.device.receive, slice));
    if (p.touches) p.gpu->compare(ints(p.device.receive, slice), slice.payload.at(repetition));
  }
  for (const Slice& slice : share.fills) {
    if (p.touches) p.gpu->fill(ints(p.device.send, slice), slice.payload.at(repetition));
    if (is_staged) p.gpu->copy(ints(p.device.send, slice), ints(p.host.send, slice));
  }
  // MPI is not ordered with the GPU's stream. Synchronizing after fills also covers the reads,
  // because every schedule fills before its next receive.
  if (!share.fills.empty()) p.gpu->synchronize();
}

void play_on_gpu(ExecutionState& p, std::uint32_t first, std::uint32_t end) {
  const MessageSegment lane =
      whole_lane(p.schedule, p.style == CommStyle::gpu_staged ? p.host : p.device);
  for (std::uint32_t repetition = first; repetition != end; ++repetition) {
    for (const CommStep& step : p.schedule.steps)
      step.mpi_call ? step.mpi_call(lane) : work_on_gpu(p, step.shares.front(), repetition);
  }
  p.gpu->synchronize();
  if (p.gpu->take_mismatch()) p.fault = "the data that reached the GPU is wrong or stale";
}

}  // namespace

void play(ExecutionState& state, std::uint32_t first, int count) {
  if (state.schedule.steps.empty() || count == 0) return;
  const std::uint32_t end = first + static_cast<std::uint32_t>(count);
  switch (state.style) {
    case CommStyle::masteronly: return play_masteronly(state, first, end);
    case CommStyle::funnelled: return play_funnelled(state, first, end);
    case CommStyle::multiple: return play_multiple(state, first, end);
    default: return play_on_gpu(state, first, end);
  }
}

}  // namespace breakeven::mpi
