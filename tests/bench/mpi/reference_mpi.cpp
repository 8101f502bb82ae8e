// Started on two ranks by `breakeven-bench comm-fidelity`, as THREADS [NAME:SIZE to skip]...
// Alternates between the engine and hand-written loops, and prints a line for each benchmark and
// size: its name, the size, and the ratio of the engine's time to the loop's.
#include <mpi.h>
#include <omp.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <format>
#include <iostream>
#include <string>

#include "core/analysis/points.hpp"
#include "core/analysis/statistics.hpp"
#include "core/cluster/comm_runner.hpp"
#include "core/host/buffer.hpp"
#include "core/planning/comm_plan.hpp"

namespace breakeven {
namespace {

using Int = std::uint32_t;

class ReferenceMpiLoops {
 public:
  ReferenceMpiLoops(int rank, int threads, int size)
      : rank_(rank),
        peer_(1 - rank),
        threads_(threads),
        size_(size),
        all_(size * threads),
        send_block_(allocate_pages(sizeof(Int) * 2 * all_)),
        receive_block_(allocate_pages(sizeof(Int) * 2 * all_)),
        send_(reinterpret_cast<Int*>(send_block_.get())),
        receive_(reinterpret_cast<Int*>(receive_block_.get())) {}

  void masteronly_pingpong(Int repeats) {
    for (Int r = 0; r < repeats; ++r) {
      if (rank_ == 1) receive(receive_, all_, 0);
#pragma omp parallel num_threads(threads_)
      {
        if (rank_ == 1) read(own(receive_), r);
        fill(own(send_), r);
      }
      send(send_, all_, 0);
      if (rank_ == 1) continue;
      receive(receive_, all_, 0);
#pragma omp parallel num_threads(threads_)
      read(own(receive_), r);
    }
  }

  void funnelled_pingpong(Int repeats) {
#pragma omp parallel num_threads(threads_)
    for (Int r = 0; r < repeats; ++r) {
      const bool is_master = omp_get_thread_num() == 0;
      if (rank_ == 0) fill(own(send_), r);
      if (rank_ == 1 && is_master) receive(receive_, all_, 0);
#pragma omp barrier
      if (rank_ == 1) {
        read(own(receive_), r);
        fill(own(send_), r);
      } else if (is_master) {
        send(send_, all_, 0);
        receive(receive_, all_, 0);
      }
#pragma omp barrier
      if (rank_ == 0) read(own(receive_), r);
      if (rank_ == 1 && is_master) send(send_, all_, 0);
    }
  }

  void multiple_pingpong(Int repeats) {
#pragma omp parallel num_threads(threads_)
    for (Int r = 0; r < repeats; ++r) {
      for (const bool sends : {rank_ == 0, rank_ == 1}) {
        if (sends) {
          fill(own(send_), r);
          send(own(send_), size_, omp_get_thread_num());
        } else {
          receive(own(receive_), size_, omp_get_thread_num());
          read(own(receive_), r);
        }
      }
    }
  }

  void masteronly_haloexchange(Int repeats) {
    for (Int r = 0; r < repeats; ++r) {
#pragma omp parallel num_threads(threads_)
      for (const int offset : {0, all_}) fill(own(send_) + offset, r);
      std::array<MPI_Request, 4> requests{};
      MPI_Irecv(receive_, all_, MPI_UINT32_T, peer_, 1, MPI_COMM_WORLD, requests.data());
      MPI_Irecv(receive_ + all_, all_, MPI_UINT32_T, peer_, 0, MPI_COMM_WORLD, &requests[1]);
      MPI_Isend(send_, all_, MPI_UINT32_T, peer_, 0, MPI_COMM_WORLD, &requests[2]);
      MPI_Isend(send_ + all_, all_, MPI_UINT32_T, peer_, 1, MPI_COMM_WORLD, &requests[3]);
      MPI_Waitall(4, requests.data(), MPI_STATUSES_IGNORE);
#pragma omp parallel num_threads(threads_)
      for (const int offset : {0, all_}) read(own(receive_) + offset, r);
    }
  }

  void gather(Int repeats) {
    for (Int r = 0; r < repeats; ++r) {
#pragma omp parallel num_threads(threads_)
      fill(own(send_), r);
      MPI_Gather(send_, all_, MPI_UINT32_T, receive_, all_, MPI_UINT32_T, 0, MPI_COMM_WORLD);
      if (rank_ != 0) continue;
#pragma omp parallel num_threads(threads_)
      for (const int offset : {0, all_}) read(own(receive_) + offset, r);
    }
  }

 private:
  Int* own(Int* buffer) const { return buffer + std::ptrdiff_t{size_} * omp_get_thread_num(); }

  void fill(Int* ints, Int first) const {
    const int count = size_;
#pragma omp simd
    for (int i = 0; i < count; ++i) ints[i] = first + i;
  }

  void read(const Int* ints, Int first) const {
    const int count = size_;
    Int wrong = 0;
#pragma omp simd reduction(| : wrong)
    for (int i = 0; i < count; ++i) wrong |= ints[i] ^ (first + i);
    if (wrong != 0) std::abort();
  }

  void send(const Int* ints, int count, int tag) const {
    MPI_Send(ints, count, MPI_UINT32_T, peer_, tag, MPI_COMM_WORLD);
  }

  void receive(Int* ints, int count, int tag) const {
    MPI_Recv(ints, count, MPI_UINT32_T, peer_, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }

  int rank_;
  int peer_;
  int threads_;
  int size_;
  int all_;
  MemoryBlock send_block_;
  MemoryBlock receive_block_;
  Int* send_;
  Int* receive_;
};

using Loop = void (ReferenceMpiLoops::*)(Int);

/// The median of five warm samples of 2 ms, on the slower rank.
double reference_seconds(ReferenceMpiLoops& loops, Loop loop, double expected) {
  MPI_Bcast(&expected, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  const auto repeats = static_cast<Int>(2e-3 / expected + 1);
  (loops.*loop)(20);
  std::vector<double> samples;
  while (samples.size() < 5) {
    (loops.*loop)(1);
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    (loops.*loop)(repeats);
    double seconds = (MPI_Wtime() - start) / repeats;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    samples.push_back(seconds);
  }
  return median(samples);
}

double engine_seconds(Communicator& job, Watchdog& watchdog, const Run& empty) {
  if (job.info().rank != 0) {
    run_comm_worker(job, watchdog, false);
    return 0;
  }
  Run run = empty;
  RunControl run_control;
  run_comm_coordinator(job, watchdog, run, run_control,
                       [&run](const Event& event) { run.add(event); });
  shut_down_comm_workers(job);
  return compute_points(run, 0).front().seconds;
}

void compare_loops(int threads, const std::vector<std::string>& left_out) {
  const auto give_up = [](const std::string& reason) {
    std::cerr << reason << '\n';
    std::_Exit(1);
  };
  const RunControl run_control;
  Watchdog watchdog(run_control, Seconds(30), give_up);
  const std::unique_ptr<Communicator> job = join_job({ThreadLevel::multiple, give_up});
  for (const auto& [benchmark, loop] : std::to_array<std::pair<CommBenchmark, Loop>>({
           {{CommPattern::pingpong, CommStyle::masteronly},
            &ReferenceMpiLoops::masteronly_pingpong},
           {{CommPattern::pingpong, CommStyle::funnelled}, &ReferenceMpiLoops::funnelled_pingpong},
           {{CommPattern::pingpong, CommStyle::multiple}, &ReferenceMpiLoops::multiple_pingpong},
           {{CommPattern::haloexchange}, &ReferenceMpiLoops::masteronly_haloexchange},
           {{CommPattern::gather}, &ReferenceMpiLoops::gather},
       })) {
    for (const int size : {1, 512, 16'384, 262'144}) {
      if (std::ranges::contains(left_out, std::format("{}:{}", benchmark.name(), size))) continue;
      CommBenchmark threaded = benchmark;
      threaded.threads = threads;
      const Run empty(
          {.plan = {.sizes = {size, size}, .passes = 0}, .series = {expand_series(threaded)}});
      ReferenceMpiLoops loops(job->info().rank, threads, size);
      // In the order engine, loop, loop, engine, so that steady drift cancels.
      const double engine = engine_seconds(*job, watchdog, empty);
      double ratio = engine / reference_seconds(loops, loop, engine);
      ratio /= reference_seconds(loops, loop, engine);
      ratio *= engine_seconds(*job, watchdog, empty);
      if (job->info().rank == 0)
        std::cout << std::format("{} {} {}\n", benchmark.name(), size, std::sqrt(ratio));
    }
  }
}

}  // namespace
}  // namespace breakeven

int main(int argc, char** argv) {
  try {
    breakeven::compare_loops(argc > 1 ? std::stoi(argv[1]) : 1, {argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
