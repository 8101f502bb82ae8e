#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/cluster/communicator.hpp"
#include "core/mpi/payload.hpp"

/// Each pattern, defined once as a schedule that any style can execute.
namespace breakeven::mpi {

/// The part of a message that one MPI call transfers: the whole message, or one thread's part.
struct MessageSegment {
  std::uint32_t* send = nullptr;
  std::uint32_t* receive = nullptr;
  int count = 0;
  int number = 0;
};

/// Buffer operations of one thread between two MPI calls, executed in member order.
struct ThreadWork {
  std::vector<Slice> reads;  ///< Of the receive buffer.
  std::vector<Slice> fills;  ///< Of the send buffer.
  /// This slice of the send buffer receives the sum of the slices at offsets of 1 to `threads`
  /// messages after it.
  Slice sum;
};

/// Either a `ThreadWork` for each thread, or MPI calls.
struct CommStep {
  std::vector<ThreadWork> shares;
  std::function<void(const MessageSegment&)> mpi_call;
};

/// One rank's steps in one repetition. `steps` is empty if the rank does not participate.
struct CommSchedule {
  std::vector<CommStep> steps;
  int threads = 1;
  std::size_t message_ints = 0;
  std::size_t send_ints = 0;
  std::size_t receive_ints = 0;
};

/// A message must hold fewer than 2^31 ints.
CommSchedule build_comm_schedule(const CommBenchmark& benchmark, std::int64_t size,
                                 const JobInfo& job);

}  // namespace breakeven::mpi
