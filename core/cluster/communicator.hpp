#pragma once

#include <sched.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/model/machine_info.hpp"
#include "core/workloads/comm/comm_benchmark.hpp"

namespace breakeven {

using Seconds = std::chrono::duration<double>;

enum class ThreadLevel { single, funnelled, multiple };

struct JobInfo {
  int rank = 0;
  /// For each rank, the lowest rank on its node.
  std::vector<int> nodes;
  std::string node_name;
  std::string library;
  /// These four members are the minimum over all ranks.
  ThreadLevel thread_level = ThreadLevel::single;
  bool takes_gpu_buffers = false;
  int min_cores = 0;   ///< Cores per rank; 0 if there are more ranks than cores.
  bool bound = false;  ///< Whether ranks are bound to a subset of their node's cores.

  int ranks() const { return static_cast<int>(nodes.size()); }
};

/// The next operation for all ranks. Only rank 0 decides, so all ranks stop sampling together.
struct CommCommand {
  enum class Kind { finish, reserve, repeat };

  Kind kind = Kind::finish;
  CommBenchmark benchmark;
  std::int64_t size = 0;
  int warm_ups = 0;
  int repeats = 0;
  /// Index of the first repetition. Each repetition has a distinct payload.
  std::uint32_t first = 0;
};

struct CommResult {
  double seconds = 0;  ///< Total of all repeats, on the slowest rank.
  /// The reservation error or payload mismatch of the lowest rank that has one.
  std::string error_message;
  SkipCause cause = SkipCause::unsupported;
};

struct RankMessage {
  int from = 0;
  std::string text;
};

/// The MPI plugin's interface to the job. Only the thread that called `join_job` may use it. Long
/// waits sleep instead of spinning on a core.
class Communicator {
 public:
  /// Waits for all ranks.
  virtual ~Communicator() = default;

  virtual const JobInfo& info() const = 0;

  /// Collective. Returns rank 0's `order` on every rank.
  virtual CommCommand broadcast_command(const CommCommand& order) = 0;
  /// Collective. If it throws MeasurementError, the other ranks stay blocked.
  virtual CommResult execute_command(const CommCommand& order) = 0;
  /// This rank's GPU. Throws MeasurementError.
  virtual GpuInfo gpu() = 0;

  /// Non-blocking send of `text` to rank `to`.
  virtual void post(int to, std::string text) = 0;
  virtual std::optional<RankMessage> receive(Seconds timeout) = 0;
};

struct JobOptions {
  ThreadLevel thread_level = ThreadLevel::funnelled;
  /// Called on any thread with the message of a fatal MPI error. Must not return.
  std::function<void(const std::string&)> abort_job;
  /// Whether OpenMP's affinity settings may bind this thread to one core.
  bool uses_openmp = true;
};

/// The MPI plugin's only entry point. `cores` is the process's affinity before it loaded OpenMP.
using CreateCommunicator = void(const JobOptions& options, const cpu_set_t& cores,
                                std::unique_ptr<Communicator>& job);

/// Loads the MPI plugin and waits for all ranks. Throws a MeasurementError that names the missing
/// component.
std::unique_ptr<Communicator> join_job(const JobOptions& options);

}  // namespace breakeven
