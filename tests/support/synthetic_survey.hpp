#pragma once

#include <cstdint>
#include <functional>

#include "core/model/device_location.hpp"
#include "core/model/run.hpp"

namespace breakeven::test {

/// A simulated cluster with one rank and one GPU per node, under the default survey plan.
struct SyntheticCluster {
  int nodes = 4;
  double noise = 0.02;   ///< Standard deviation of log time between rounds.
  double variety = 0;    ///< The same between nodes.
  double spikes = 0.02;  ///< Fraction of measurements that are up to 3 times slower.
  std::uint64_t seed = 1;
  std::function<double(const DeviceLocation&, std::int64_t size)> slowdown;

  Run survey() const;
};

}  // namespace breakeven::test
