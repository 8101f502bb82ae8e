#pragma once

#include <cstdint>
#include <vector>

#include "core/model/device_location.hpp"
#include "core/model/run.hpp"

namespace breakeven {

/// Fewer rounds cannot distinguish a slow device from a transient disturbance.
inline constexpr int min_rounds = 3;

/// One device's series compared with the same series on all devices, at one size: the largest,
/// unless the device is an outlier only at other sizes.
struct PeerComparison {
  SeriesId series = 0;
  DeviceLocation member;
  std::int64_t size = 0;
  double seconds = 0;
  /// The device's time divided by the median device's, in its median, fastest and slowest round.
  double slowdown = 1;
  double low = 1;
  double high = 1;
  double limit = 1;  ///< The largest `slowdown` that noise can explain.
  bool is_outlier = false;
};

/// The results of all devices for one series of a survey's plan.
struct PeerGroup {
  Series series;  ///< Without the `DeviceLocation` options.
  std::vector<PeerComparison> peers;
  /// The largest size, and the statistics of the devices' times at that size.
  std::int64_t size = 0;
  double fastest = 0;
  double median = 0;
  double slowest = 0;
  bool is_judged = false;  ///< At least two devices have `min_rounds` rounds.
};

/// Empty unless `run` is a survey. A device is an outlier if it is slower than the median device in
/// every round, by more than noise, at the largest size or at a majority of sizes.
std::vector<PeerGroup> group_peers(const Run& run);

struct Outlier {
  std::size_t peer_group = 0;
  PeerComparison peer;
};

/// One entry for each outlier CPU or GPU, with its worst series, by descending slowdown.
std::vector<Outlier> list_outliers(const std::vector<PeerGroup>& peer_groups);

}  // namespace breakeven
