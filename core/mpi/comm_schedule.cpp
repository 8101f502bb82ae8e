#include "core/mpi/comm_schedule.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <optional>

namespace breakeven::mpi {
namespace {

using MpiCall = std::function<void(const MessageSegment&)>;

/// The ranks of the first two nodes, or the two halves of the only one.
std::array<std::vector<int>, 2> groups_of(const std::vector<int>& nodes) {
  const int second =
      *std::ranges::max_element(nodes, [](int a, int b) { return b != 0 && (a == 0 || b < a); });
  const int ranks = static_cast<int>(nodes.size());
  std::array<std::vector<int>, 2> groups;
  for (int rank = 0; rank < ranks; ++rank) {
    if (second == 0) {
      groups[rank < ranks / 2 ? 0 : 1].push_back(rank);
    } else if (nodes[rank] == 0 || nodes[rank] == second) {
      groups[nodes[rank] == 0 ? 0 : 1].push_back(rank);
    }
  }
  return groups;
}

/// The pair that this rank belongs to, if any.
std::optional<std::array<int, 2>> pair_of(const CommBenchmark& benchmark, const JobInfo& job) {
  using Groups = std::array<std::vector<int>, 2>;
  const auto [first, second] = takes_groups(benchmark.pattern)
                                   ? groups_of(job.nodes)
                                   : Groups{{{benchmark.pair[0]}, {benchmark.pair[1]}}};
  for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
    if (first[i] == job.rank || second[i] == job.rank) return std::array{first[i], second[i]};
  }
  return std::nullopt;
}

class CommScheduleBuilder {
 public:
  CommScheduleBuilder(const CommBenchmark& benchmark, std::int64_t size, const JobInfo& job)
      : rank_(job.rank),
        ranks_(job.ranks()),
        threads_(benchmark.threads),
        size_(static_cast<std::size_t>(size)),
        message_(static_cast<std::size_t>(benchmark.message_ints(size))),
        script_{.threads = threads_, .message_ints = message_} {}

  CommSchedule take() { return std::move(script_); }

  void pingpong(int peer, bool starts) {
    const MpiCall send = [peer](const MessageSegment& lane) {
      MPI_Send(lane.send, lane.count, MPI_UINT32_T, peer, lane.number, MPI_COMM_WORLD);
    };
    const MpiCall receive = [peer](const MessageSegment& lane) {
      MPI_Recv(lane.receive, lane.count, MPI_UINT32_T, peer, lane.number, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
    };
    for (const bool sends : {starts, !starts}) {
      if (sends) fill_message(0, peer);
      mpi_call(sends ? send : receive);
      if (!sends) read_message(0, peer);
    }
  }

  void pingping(int peer) {
    fill_message(0, peer);
    mpi_call([peer](const MessageSegment& lane) {
      MPI_Sendrecv(lane.send, lane.count, MPI_UINT32_T, peer, lane.number, lane.receive, lane.count,
                   MPI_UINT32_T, peer, lane.number, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    });
    read_message(0, peer);
  }

  void haloexchange() {
    // With two ranks both neighbors are the same rank, so the tag and the payload encode the
    // direction.
    const std::array peers{(rank_ + ranks_ - 1) % ranks_, (rank_ + 1) % ranks_};
    for (const int side : {0, 1}) fill_message(side, peers[side], side);
    mpi_call([peers, apart = message_](const MessageSegment& lane) {
      std::array<MPI_Request, 4> requests{};
      for (const int side : {0, 1}) {
        MPI_Irecv(lane.receive + side * apart, lane.count, MPI_UINT32_T, peers[side],
                  2 * lane.number + 1 - side, MPI_COMM_WORLD, &requests[side]);
      }
      for (const int side : {0, 1}) {
        MPI_Isend(lane.send + side * apart, lane.count, MPI_UINT32_T, peers[side],
                  2 * lane.number + side, MPI_COMM_WORLD, &requests[2 + side]);
      }
      MPI_Waitall(4, requests.data(), MPI_STATUSES_IGNORE);
    });
    for (const int side : {0, 1}) read_message(side, peers[side], 1 - side);
  }

  void barrier() {
    share(0);
    mpi_call([](const MessageSegment&) { MPI_Barrier(MPI_COMM_WORLD); });
  }

  void reduce(bool for_all) {
    for (int t = 0; t < threads_; ++t)
      fill(t, {threads_ == 1 ? 0 : (t + 1) * size_, size_, Payload::of(id(rank_, t))});
    if (threads_ > 1) script_.steps.push_back({std::vector<ThreadWork>(threads_)});
    for (int t = 0; t < threads_ && threads_ > 1; ++t) share(t).sum = part(t, {});
    mpi_call([for_all](const MessageSegment& lane) {
      if (for_all) {
        MPI_Allreduce(lane.send, lane.receive, lane.count, MPI_UINT32_T, MPI_SUM, MPI_COMM_WORLD);
      } else {
        MPI_Reduce(lane.send, lane.receive, lane.count, MPI_UINT32_T, MPI_SUM, 0, MPI_COMM_WORLD);
      }
    });
    Payload total;
    for (std::int64_t sender = 0; sender < id(ranks_, 0); ++sender) total += Payload::of(sender);
    for (int t = 0; t < threads_ && (for_all || rank_ == 0); ++t)
      read(t, for_all ? Slice{0, size_, total} : part(t, total));
  }

  void broadcast() {
    const bool is_root = rank_ == 0;
    for (int t = 0; t < threads_ && is_root; ++t) fill(t, part(t, Payload::of(0)));
    mpi_call([is_root](const MessageSegment& lane) {
      MPI_Bcast(is_root ? lane.send : lane.receive, lane.count, MPI_UINT32_T, 0, MPI_COMM_WORLD);
    });
    for (int t = 0; t < threads_ && !is_root; ++t) read(t, {0, size_, Payload::of(0), 0});
  }

  void scatter() {
    for (int peer = 0; peer < ranks_ && rank_ == 0; ++peer) fill_message(peer, peer);
    mpi_call([](const MessageSegment& lane) {
      MPI_Scatter(lane.send, lane.count, MPI_UINT32_T, lane.receive, lane.count, MPI_UINT32_T, 0,
                  MPI_COMM_WORLD);
    });
    read_message(0, 0);
  }

  void gather() {
    fill_message(0, 0);
    mpi_call([](const MessageSegment& lane) {
      MPI_Gather(lane.send, lane.count, MPI_UINT32_T, lane.receive, lane.count, MPI_UINT32_T, 0,
                 MPI_COMM_WORLD);
    });
    for (int peer = 0; peer < ranks_ && rank_ == 0; ++peer) read_message(peer, peer);
  }

  void alltoall() {
    const auto each_route = [this](auto use) {
      for (int peer = 0; peer < ranks_; ++peer) {
        for (int route = 0; route < threads_ * threads_; ++route)
          use(peer, route / threads_, route % threads_, peer * message_ + route * size_);
      }
    };
    each_route([this](int peer, int from, int to, std::size_t offset) {
      fill(from, {offset, size_, Payload::of(id(rank_, from), id(peer, to))});
    });
    mpi_call([](const MessageSegment& lane) {
      MPI_Alltoall(lane.send, lane.count, MPI_UINT32_T, lane.receive, lane.count, MPI_UINT32_T,
                   MPI_COMM_WORLD);
    });
    each_route([this](int peer, int from, int to, std::size_t offset) {
      read(to, {offset, size_, Payload::of(id(peer, from), id(rank_, to)), peer});
    });
  }

 private:
  std::int64_t id(int rank, int thread) const { return std::int64_t{rank} * threads_ + thread; }

  /// The slice for `thread` when `size_` ints are divided among all threads.
  Slice part(int thread, const Payload& payload) const {
    const std::size_t first = size_ * thread / threads_;
    return {first, size_ * (thread + 1) / threads_ - first, payload.from(first)};
  }

  void mpi_call(MpiCall calls) { script_.steps.push_back({.mpi_call = std::move(calls)}); }

  ThreadWork& share(int thread) {
    if (script_.steps.empty() || script_.steps.back().mpi_call)
      script_.steps.push_back({std::vector<ThreadWork>(threads_)});
    return script_.steps.back().shares[thread];
  }

  void fill(int thread, const Slice& slice) {
    share(thread).fills.push_back(slice);
    script_.send_ints = std::max(script_.send_ints, slice.offset + slice.count);
  }

  void read(int thread, const Slice& slice) {
    share(thread).reads.push_back(slice);
    script_.receive_ints = std::max(script_.receive_ints, slice.offset + slice.count);
  }

  /// Each thread fills its own `size_` ints of message `segment_index` in the send buffer.
  void fill_message(int segment_index, int peer, int direction = 0) {
    for (int t = 0; t < threads_; ++t)
      fill(t, {segment_index * message_ + t * size_, size_,
               Payload::of(id(rank_, t), 2 * peer + direction)});
  }

  void read_message(int segment_index, int peer, int direction = 0) {
    for (int t = 0; t < threads_; ++t) {
      read(t, {segment_index * message_ + t * size_, size_,
               Payload::of(id(peer, t), 2 * rank_ + direction), peer});
    }
  }

  int rank_;
  int ranks_;
  int threads_;
  std::size_t size_;
  std::size_t message_;
  CommSchedule script_;
};

}  // namespace

CommSchedule build_comm_schedule(const CommBenchmark& benchmark, std::int64_t size,
                                 const JobInfo& job) {
  CommScheduleBuilder builder(benchmark, size, job);
  switch (benchmark.pattern) {
    case CommPattern::haloexchange: builder.haloexchange(); break;
    case CommPattern::barrier: builder.barrier(); break;
    case CommPattern::reduce: builder.reduce(false); break;
    case CommPattern::allreduce: builder.reduce(true); break;
    case CommPattern::broadcast: builder.broadcast(); break;
    case CommPattern::scatter: builder.scatter(); break;
    case CommPattern::gather: builder.gather(); break;
    case CommPattern::alltoall: builder.alltoall(); break;
    default:
      if (const auto pair = pair_of(benchmark, job)) {
        const bool starts = pair->front() == job.rank;
        const int peer = starts ? pair->back() : pair->front();
        is_round_trip(benchmark.pattern) ? builder.pingpong(peer, starts) : builder.pingping(peer);
      }
  }
  return builder.take();
}

}  // namespace breakeven::mpi
