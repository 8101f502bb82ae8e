#include "core/model/device_location.hpp"

#include <algorithm>
#include <format>

#include "core/util/limits.hpp"

namespace breakeven {

void DeviceLocation::sign(Problem& problem) const {
  problem.options["node"] = node;
  problem.options["mpi-rank"] = std::to_string(rank);
  if (!gpu.empty()) problem.options["card"] = gpu;
}

std::string DeviceLocation::name() const {
  return std::format("{:.80} (rank {}){}{:.80}", node, rank, gpu.empty() ? "" : ", card ", gpu);
}

DeviceLocation get_device_location(const Problem& problem) {
  const auto value = [&options = problem.options](std::string_view key) {
    const auto found = options.find(key);
    return found == options.end() ? std::string() : found->second;
  };
  const std::string rank = value("mpi-rank");
  return {value("node"),
          rank.empty() || rank == "0"
              ? 0
              : static_cast<int>(parse_count("a rank", rank, limits::dimension)),
          value("card")};
}

DeviceLocation get_device_location(const Series& series) {
  DeviceLocation member = get_device_location(series.problem);
  if (!series.on_gpu()) member.gpu.clear();
  return member;
}

Problem remove_device_location(Problem problem) {
  std::erase_if(problem.options, [](const auto& option) {
    return std::ranges::contains(DeviceLocation::keys, option.first);
  });
  return problem;
}

bool is_survey(const RunHeader& header) {
  return !header.series.empty() && has_device_location(header.series.front().problem);
}

}  // namespace breakeven
