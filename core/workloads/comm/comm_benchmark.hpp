#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/workloads/workload.hpp"

/// The benchmarks of `breakeven comm`: MPI communication patterns and threading styles.
namespace breakeven {

enum class CommPattern {
  pingpong,
  pingping,
  haloexchange,
  multipingpong,
  multipingping,
  barrier,
  reduce,
  allreduce,
  broadcast,
  scatter,
  gather,
  alltoall
};
enum class CommStyle { masteronly, funnelled, multiple, gpu_staged, gpu_direct };

template <>
std::span<const Term<CommPattern>> terms();
template <>
std::span<const Term<CommStyle>> terms();

constexpr bool is_collective(CommPattern pattern) { return pattern >= CommPattern::barrier; }
/// Whether the pattern runs between two ranks that the user selects.
constexpr bool takes_pair(CommPattern pattern) { return pattern <= CommPattern::pingping; }
/// Whether the pattern pairs each rank of one group with a rank of another group.
constexpr bool takes_groups(CommPattern pattern) {
  return pattern == CommPattern::multipingpong || pattern == CommPattern::multipingping;
}
constexpr bool is_round_trip(CommPattern pattern) {
  return pattern == CommPattern::pingpong || pattern == CommPattern::multipingpong;
}
constexpr bool uses_gpu(CommStyle style) { return style >= CommStyle::gpu_staged; }
constexpr bool has_style(CommPattern pattern, CommStyle style) {
  if (!uses_gpu(style)) return style == CommStyle::masteronly || !is_collective(pattern);
  return pattern == CommPattern::pingpong || pattern == CommPattern::haloexchange ||
         pattern == CommPattern::allreduce;
}

/// One series of a communication run. Trivially copyable, so that it can be broadcast to all ranks.
struct CommBenchmark {
  CommPattern pattern = CommPattern::pingpong;
  CommStyle style = CommStyle::masteronly;
  /// In a plan, a negative rank counts from the end.
  std::array<int, 2> pair{0, 1};
  int ranks = 2;
  int threads = 1;
  /// Whether threads fill and read the buffers in every repetition.
  bool touches = true;

  /// The number of ints in one message, or sent from one rank to another, at `size` ints per
  /// thread.
  double message_ints(std::int64_t size) const;
  /// The benchmark's name in the EPCC suite, such as "multiplepingpong" or "barrier".
  std::string name() const;
  bool operator==(const CommBenchmark&) const = default;
};

inline constexpr int bytes_per_int = 4;

Series expand_series(const CommBenchmark& benchmark);
/// The workload of `series` must be a communication pattern.
CommBenchmark get_comm_benchmark(const Series& series);
double message_bytes(const Problem& problem, std::int64_t size);

/// The workload of the pattern `name`, or null if there is no such pattern. `workloads()` omits
/// patterns because they need several processes.
const Workload* pattern_workload(std::string_view name);
/// The options of a pattern's series.
std::span<const OptionSpec> style_options();

inline bool is_communication(const Problem& problem) {
  return pattern_workload(problem.workload) != nullptr;
}
bool is_communication(const Plan& plan);

/// The data type's name in files. Patterns transfer ints, which the model stores as 4-byte fp32.
inline std::string_view type_name(const Problem& problem) {
  return is_communication(problem) ? "int32" : get_name(problem.precision);
}

}  // namespace breakeven
