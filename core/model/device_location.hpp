#pragma once

#include <array>
#include <string>
#include <string_view>
#include <tuple>

#include "core/model/event.hpp"

namespace breakeven {

/// The node, rank and GPU that measured a series of a survey. It is stored in the options of the
/// series' problem, so that each rank's CPU is compared only with its own GPU.
struct DeviceLocation {
  static constexpr std::array<std::string_view, 3> keys{"node", "mpi-rank", "card"};

  std::string node;
  int rank = 0;
  std::string gpu;  ///< PCI address; empty if there is no GPU.

  void sign(Problem& problem) const;
  /// "n017 (rank 3)" or "n017 (rank 3), card 0000:3b:00.0"
  std::string name() const;
  bool operator==(const DeviceLocation&) const = default;
  bool operator<(const DeviceLocation& other) const {
    return std::tie(rank, node, gpu) < std::tie(other.rank, other.node, other.gpu);
  }
};

/// Throws InputError if the option `mpi-rank` is not a number.
DeviceLocation get_device_location(const Problem& problem);
/// `gpu` is empty for a CPU series.
DeviceLocation get_device_location(const Series& series);
inline bool has_device_location(const Problem& problem) { return problem.options.contains("node"); }
Problem remove_device_location(Problem problem);
bool is_survey(const RunHeader& header);

}  // namespace breakeven
