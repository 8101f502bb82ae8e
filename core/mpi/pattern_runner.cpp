#include "core/mpi/pattern_runner.hpp"

#include <mpi.h>
#include <omp.h>

#include <algorithm>
#include <format>

#include "core/host/memory_check.hpp"
#include "core/host/resource_limits.hpp"
#include "core/model/error.hpp"
#include "core/util/limits.hpp"

namespace breakeven::mpi {
namespace {

constexpr double page_bytes = 4096;

double send_bytes(const CommSchedule& schedule) {
  return aligned(bytes_per_int * static_cast<double>(schedule.send_ints), page_bytes);
}

double total_bytes(const CommSchedule& schedule) {
  return send_bytes(schedule) + bytes_per_int * static_cast<double>(schedule.receive_ints + 1);
}

Buffers buffers_in(const GrowableBuffer& buffer, const CommSchedule& schedule) {
  auto* start = reinterpret_cast<std::uint32_t*>(buffer.data());
  return {start, start + static_cast<std::size_t>(send_bytes(schedule)) / bytes_per_int};
}

void require_that(bool condition, const std::string& reason) {
  if (!condition) throw PointUnavailableError(SkipCause::unsupported, reason);
}

}  // namespace

PatternRunner::PatternRunner(const JobInfo& job)
    : job_(job),
      host_(allocate_pages),
      pinned_([this](std::size_t bytes) { return gpu().pinned(bytes); }),
      device_buffer_([this](std::size_t bytes) { return gpu().on_device(bytes); }) {
  omp_set_dynamic(0);
}

GpuBuffers& PatternRunner::gpu() {
  const auto self = job_.nodes.begin() + job_.rank;
  try {
    if (!gpu_)
      gpu_ = open_gpu_buffers(static_cast<int>(std::count(job_.nodes.begin(), self, *self)));
  } catch (const MeasurementError& failure) {
    throw PointUnavailableError(SkipCause::unsupported,
                                std::format("no usable GPU: {}", failure.what()));
  }
  return *gpu_;
}

void PatternRunner::require_support(const CommBenchmark& benchmark, std::int64_t size) const {
  require_that(benchmark.style != CommStyle::multiple || job_.thread_level == ThreadLevel::multiple,
               "the MPI library lacks MPI_THREAD_MULTIPLE, which the style multiple needs");
  require_that(benchmark.threads == 1 || job_.thread_level != ThreadLevel::single,
               "the MPI library lacks MPI_THREAD_FUNNELED, so each rank can have only one thread");
  require_that(benchmark.style != CommStyle::gpu_direct || job_.takes_gpu_buffers,
               "the MPI library cannot take GPU buffers, which the style gpu-direct needs");
  require_that(benchmark.threads <= omp_get_thread_limit() &&
                   (benchmark.threads == 1 || omp_get_max_active_levels() > 0),
               "OpenMP's settings, such as OMP_THREAD_LIMIT, allow fewer threads");
  if (benchmark.message_ints(size) > limits::dimension)
    throw PointUnavailableError(SkipCause::memory,
                                "a message would hold more ints than MPI can count");
}

CommSchedule PatternRunner::build_schedule(const CommCommand& order) const {
  if (!uses_gpu(order.benchmark.style))
    return build_comm_schedule(order.benchmark, order.size, job_);
  CommBenchmark alone = order.benchmark;
  alone.threads = 1;
  return build_comm_schedule(
      alone, static_cast<std::int64_t>(order.benchmark.message_ints(order.size)), job_);
}

void PatternRunner::reserve(const CommCommand& order) {
  require_support(order.benchmark, order.size);
  const CommStyle style = order.benchmark.style;
  const double bytes = total_bytes(build_schedule(order));
  if (uses_gpu(style)) device_buffer_.reserve(bytes, 0);
  GrowableBuffer& buffer = uses_gpu(style) ? pinned_ : host_;
  if (style == CommStyle::gpu_direct || buffer.shortfall(bytes) == 0) return;
  // The node's other ranks allocate the same amount concurrently, and their pages may not be
  // resident yet.
  const auto neighbours = std::ranges::count(job_.nodes, job_.nodes[job_.rank]);
  require_free_memory(bytes * static_cast<double>(neighbours), free_host_bytes(), "host");
  buffer.reserve(bytes, 0);
}

CommResult PatternRunner::repeat(const CommCommand& order) {
  const CommBenchmark& benchmark = order.benchmark;
  const CommSchedule schedule = build_schedule(order);
  ExecutionState state{schedule, benchmark.style, benchmark.touches};
  if (benchmark.style != CommStyle::gpu_direct)
    state.host = buffers_in(uses_gpu(benchmark.style) ? pinned_ : host_, schedule);
  if (uses_gpu(benchmark.style)) {
    state.device = buffers_in(device_buffer_, schedule);
    state.gpu = gpu_.get();
  } else if (!benchmark.touches && is_round_trip(benchmark.pattern)) {
    // Unmodified data would stay in both ranks' caches, so the received buffer is sent back.
    state.host.receive = state.host.send;
  }

  play(state, order.first, order.warm_ups);
  MPI_Barrier(MPI_COMM_WORLD);
  const auto start = std::chrono::steady_clock::now();
  play(state, order.first + order.warm_ups, order.repeats);
  const Seconds taken = std::chrono::steady_clock::now() - start;
  return {schedule.steps.empty() ? 0 : taken.count(), std::move(state.fault)};
}

}  // namespace breakeven::mpi
