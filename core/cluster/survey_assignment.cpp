#include "core/cluster/survey_assignment.hpp"

#include <format>
#include <map>
#include <tuple>

#include "core/model/error.hpp"
#include "core/report/format.hpp"
#include "core/util/limits.hpp"

namespace breakeven {
namespace {

/// Clears the properties that normally differ between the GPUs and ranks of one cluster.
MachineInfo comparable(MachineInfo machine) {
  machine.cpu.memory_bytes &= ~((std::int64_t{1} << 30) - 1);
  machine.environment.erase("CUDA_VISIBLE_DEVICES");
  if (machine.gpu) {
    machine.gpu->device = 0;
    machine.gpu->numa_node.reset();
  }
  return machine;
}

void note_differences(const std::vector<const SurveyAssignment*>& assignments, Run& run) {
  const MachineInfo first = comparable(assignments.front()->header->taken.machine);
  std::map<std::tuple<std::string, std::string, std::string>, std::vector<const SurveyAssignment*>>
      groups;
  for (const SurveyAssignment* assignment : assignments) {
    MachineInfo common = first;
    MachineInfo own = comparable(assignment->header->taken.machine);
    // A rank that was assigned no GPU has not queried the GPU properties.
    if (!assignment->plan.gpu || !assignments.front()->plan.gpu || !common.gpu != !own.gpu) {
      common.gpu.reset();
      own.gpu.reset();
    }
    if (!assignment->plan.gpu || !assignments.front()->plan.gpu) common.no_gpu = own.no_gpu;
    for (const auto& [label, before, after] : list_differences(common, own))
      groups[{label, before, after}].push_back(assignment);
  }
  for (const auto& [difference, members] : groups) {
    const auto& [label, before, after] = difference;
    std::string text =
        std::format("{} is {} on {}", label, after.empty() ? "absent" : std::format("'{}'", after),
                    members.front()->member.name());
    if (members.size() > 1) text += std::format(" and {} more", members.size() - 1);
    if (!before.empty())
      text += std::format(", and '{}' on {}", before, assignments.front()->member.name());
    run.add(RunNote{text + '.'});
  }
}

}  // namespace

std::vector<std::vector<SurveyAssignment>> assign_devices(const Plan& plan,
                                                          const std::vector<RankInventory>& ranks,
                                                          const std::vector<int>& nodes) {
  Plan one_round = plan;
  one_round.passes = 0;
  // For each node and PCI address, the (rank, device index) pairs to which that GPU is visible.
  std::map<std::pair<int, std::string>, std::vector<std::pair<int, int>>> viewers;
  for (int rank = 0; rank < std::ssize(ranks) && plan.gpu; ++rank) {
    for (int device = 0; device < std::ssize(ranks[rank].gpus); ++device) {
      if (plan.device.value_or(device) == device)
        viewers[{nodes[rank], ranks[rank].gpus[device]}].emplace_back(rank, device);
    }
  }
  std::vector<std::vector<SurveyAssignment>> assignments(ranks.size());
  for (const auto& [gpu, candidates] : viewers) {
    const auto [rank, device] =
        *std::ranges::min_element(candidates, [&assignments](auto a, auto b) {
          return assignments[a.first].size() < assignments[b.first].size();
        });
    assignments[rank].push_back({{ranks[rank].node, rank, gpu.second}, one_round});
    assignments[rank].back().plan.device = device;
  }
  for (int rank = 0; rank < std::ssize(ranks); ++rank) {
    // A rank with no visible GPU keeps the plan unchanged, so that it reports why it has none.
    const bool left_out = std::ssize(ranks[rank].gpus) > plan.device.value_or(0);
    if (!assignments[rank].empty() || (left_out && !plan.cpu)) continue;
    Plan& own =
        assignments[rank].emplace_back(SurveyAssignment{{ranks[rank].node, rank}, one_round}).plan;
    if (!left_out) continue;
    own.gpu = false;
    own.modes.clear();
    own.device.reset();
  }
  return assignments;
}

Run survey_of(const Plan& plan, std::vector<std::vector<SurveyAssignment>>& assignments) {
  RunHeader header{.plan = plan};
  std::vector<const SurveyAssignment*> present;
  for (std::vector<SurveyAssignment>& of_rank : assignments) {
    for (SurveyAssignment& assignment : of_rank) {
      if (!assignment.header) continue;
      present.push_back(&assignment);
      assignment.first_series = header.series.size();
      for (const Series& series : assignment.header->series)
        assignment.member.sign(header.series.emplace_back(series).problem);
    }
  }
  if (std::ssize(header.series) > limits::series) {
    throw InputError(
        std::format("{} ranks and cards would make {} series, and a run holds {}; shorten the plan",
                    present.size(), header.series.size(), limits::series));
  }
  header.taken = present.front()->header->taken;
  Run run(std::move(header));
  note_differences(present, run);
  return run;
}

}  // namespace breakeven
