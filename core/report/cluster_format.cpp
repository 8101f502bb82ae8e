#include "core/report/cluster_format.hpp"

#include <array>
#include <format>
#include <set>

#include "core/report/format.hpp"
#include "core/util/strings.hpp"
#include "core/util/units.hpp"
#include "core/workloads/comm/comm_benchmark.hpp"

namespace breakeven {

std::string format_job(const MachineInfo& machine) {
  auto info = machine.environment;
  return std::format("{} ({}, {})", machine.cpu.name, info["MPI library"], info["MPI ranks"]);
}

std::string format_pattern(const Problem& problem) {
  const CommBenchmark benchmark = get_comm_benchmark({problem});
  const std::string ranks =
      takes_pair(benchmark.pattern)
          ? std::format("between ranks {} and {}", benchmark.pair[0], benchmark.pair[1])
          : std::format("on {} ranks", benchmark.ranks);
  return std::format("{} {}, {} each{}", problem.workload, ranks,
                     format_count(benchmark.threads, "thread"),
                     benchmark.touches ? "" : ", payload untouched");
}

std::string format_style(const Series& series) {
  return std::string(get_name(get_comm_benchmark(series).style));
}

std::string format_message_size(const Problem& problem, std::int64_t size) {
  return format_bytes(message_bytes(problem, size));
}

std::string format_style_crossover(const RunHeader& header, const StyleCrossover& lead) {
  const Threshold& threshold = lead.threshold;
  const Problem& problem = header.series[threshold.candidate].problem;
  const std::string ahead = format_style(header.series[threshold.candidate]);
  const std::string behind = format_style(header.series[threshold.baseline]);
  const auto at = [&problem](std::int64_t size) { return format_message_size(problem, size); };
  if (lead.overtakes) {
    return std::format("{} overtakes {} at {} ({} to {}), and leads up to {}", ahead, behind,
                       at(threshold.size), at(threshold.low), at(threshold.high),
                       at(threshold.top));
  }
  if (threshold.size == threshold.top)
    return std::format("{} leads {} at {}", ahead, behind, at(threshold.top));
  return std::format("{} leads {} from {} to {}", ahead, behind, at(threshold.size),
                     at(threshold.top));
}

std::string format_peer_group(const PeerGroup& peer_group) {
  return std::format("{}, {}", format_problem(peer_group.series.problem),
                     format_series(peer_group.series));
}

std::string format_outlier(const std::vector<PeerGroup>& peer_groups, const Outlier& outlier) {
  const PeerComparison& peer = outlier.peer;
  return std::format("{} takes {:.2f}x as long as the median at size {} of {}", peer.member.name(),
                     peer.slowdown, peer.size, format_peer_group(peer_groups[outlier.peer_group]));
}

std::string format_survey_summary(const std::vector<PeerGroup>& peer_groups) {
  // Index 0 holds the CPUs of the ranks, index 1 the GPUs.
  std::array<std::set<DeviceLocation>, 2> all;
  std::array<std::set<DeviceLocation>, 2> slow;
  bool is_judged = false;
  for (const PeerGroup& peer_group : peer_groups) {
    is_judged |= peer_group.is_judged;
    for (const PeerComparison& peer : peer_group.peers) {
      all[peer_group.series.on_gpu() ? 1 : 0].insert(peer.member);
      if (peer.is_outlier) slow[peer_group.series.on_gpu() ? 1 : 0].insert(peer.member);
    }
  }
  if (!is_judged)
    return std::format("No verdict: it takes two ranks or cards, and {} rounds", min_rounds);
  std::vector<std::string> parts;
  for (const std::size_t side : {0U, 1U}) {
    if (all[side].empty()) continue;
    parts.push_back(std::format("{} of {}",
                                slow[side].empty() ? "none" : std::to_string(slow[side].size()),
                                format_count(std::ssize(all[side]), side == 0 ? "rank" : "card")));
  }
  return std::format("Slower than the rest beyond noise: {}", join(parts, " and "));
}

}  // namespace breakeven
