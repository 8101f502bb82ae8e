#include "core/analysis/outliers.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/analysis/statistics.hpp"

namespace breakeven {
namespace {

/// Healthy chips of one model differ by about 5%.
const double min_slowdown = std::log(1.05);
/// The minimum number of devices from which the scatter between devices is estimated.
constexpr std::size_t min_peer_count = 8;

/// The log times of one device at one size.
struct Rounds {
  SeriesId series = 0;
  std::vector<double> times;  ///< One for each round, ascending.

  double mean() const { return quantile(times, 0.5); }
  /// The standard deviation, not winsorized, because spikes are part of this machine's variation.
  double scatter() const {
    const auto count = static_cast<double>(times.size());
    const double mean = std::accumulate(times.begin(), times.end(), 0.0) / count;
    double squares = 0;
    for (const double time : times) squares += (time - mean) * (time - mean);
    return std::sqrt(squares / std::max(1.0, count - 1));
  }
};

using RoundsBySize = std::map<std::int64_t, std::vector<Rounds>>;

void add_rounds(const Run& run, SeriesId id, RoundsBySize& by_size) {
  for (const auto& [size, indices] : run.measurements(id)) {
    if (run.has_failed(id, size)) continue;
    Rounds& rounds = by_size[size].emplace_back(Rounds{id});
    for (const std::size_t index : indices)
      rounds.times.push_back(std::log(median(find_samples(run.measurement(index), id)->samples)));
    std::ranges::sort(rounds.times);
  }
}

/// `reach` is the outlier threshold, in standard deviations.
std::vector<PeerComparison> compare_peers_at(std::int64_t size, const std::vector<Rounds>& members,
                                             double reach) {
  std::vector<double> centres;
  std::vector<double> scatters;
  for (const Rounds& rounds : members) {
    centres.push_back(rounds.mean());
    scatters.push_back(rounds.scatter());
  }
  // The lower median, so that the slower of two devices is compared with the faster.
  std::ranges::sort(centres);
  const double typical = centres[(centres.size() - 1) / 2];
  const double within = median(scatters);
  for (double& mean : centres) mean = std::abs(mean - typical);
  const double between = members.size() < min_peer_count ? 0 : 1.4826 * median(centres);

  std::vector<PeerComparison> peers;
  for (const Rounds& rounds : members) {
    // A median has pi/2 times the variance of a mean, and `typical` is itself a median.
    const double variance = 1.571 / static_cast<double>(rounds.times.size()) *
                            (1 + 1.571 / static_cast<double>(members.size()));
    const double own =
        std::max(within, compute_winsorized_moments(rounds.times).deviation) * std::sqrt(variance);
    const double limit = std::max(min_slowdown, reach * std::max(own, between));
    peers.push_back({.series = rounds.series,
                     .size = size,
                     .seconds = std::exp(rounds.mean()),
                     .slowdown = std::exp(rounds.mean() - typical),
                     .low = std::exp(rounds.times.front() - typical),
                     .high = std::exp(rounds.times.back() - typical),
                     .limit = std::exp(limit),
                     .is_outlier = std::ssize(rounds.times) >= min_rounds &&
                                   rounds.mean() - typical > limit &&
                                   rounds.times.front() - typical > min_slowdown / 2});
  }
  return peers;
}

void find_group_outliers(const Run& run, const RoundsBySize& by_size, double reach,
                         PeerGroup& peer_group) {
  std::map<SeriesId, std::vector<PeerComparison>> by_member;
  for (const auto& [size, members] : by_size) {
    for (const PeerComparison& peer : compare_peers_at(size, members, reach))
      by_member[peer.series].push_back(peer);
    peer_group.is_judged |= std::ranges::count_if(members, [](const Rounds& rounds) {
                              return std::ssize(rounds.times) >= min_rounds;
                            }) >= 2;
  }
  for (const auto& [id, sizes] : by_member) {
    const auto is_slow = std::mem_fn(&PeerComparison::is_outlier);
    const bool at_most = 2 * std::ranges::count_if(sizes, is_slow) > std::ssize(sizes);
    peer_group.peers.push_back(at_most ? *std::ranges::find_last_if(sizes, is_slow).begin()
                                       : sizes.back());
    peer_group.peers.back().member = get_device_location(run.series(id));
  }
  std::vector<double> times;
  for (const Rounds& rounds : by_size.rbegin()->second) times.push_back(std::exp(rounds.mean()));
  std::ranges::sort(times);
  peer_group.size = by_size.rbegin()->first;
  peer_group.fastest = times.front();
  peer_group.median = times[(times.size() - 1) / 2];
  peer_group.slowest = times.back();
}

}  // namespace

std::vector<PeerGroup> group_peers(const Run& run) {
  if (!is_survey(run.header())) return {};
  std::vector<PeerGroup> peer_groups;
  std::vector<RoundsBySize> data;
  double comparisons = 0;
  for (std::size_t id = 0, at = 0; id < run.header().series.size(); ++id, ++at) {
    Series series = run.series(id);
    series.problem = remove_device_location(std::move(series.problem));
    // Ignore default thread counts, so that a node with fewer cores is compared with its peers.
    if (run.header().plan.threads.empty()) series.threads = 0;
    // All ranks list their series in the same order, so the next peer group usually matches.
    if (at >= peer_groups.size() || peer_groups[at].series != series) {
      at = std::ranges::find_if(peer_groups,
                                [&series](const PeerGroup& one) { return one.series == series; }) -
           peer_groups.begin();
    }
    if (at == peer_groups.size()) {
      peer_groups.push_back({std::move(series)});
      data.emplace_back();
    }
    add_rounds(run, id, data[at]);
    comparisons += static_cast<double>(run.measurements(id).size());
  }
  // Gaussian noise exceeds this many standard deviations in fewer than 1% of surveys.
  const double reach = std::sqrt(2 * std::log(100 * std::max(1.0, comparisons)));
  for (std::size_t at = 0; at < peer_groups.size(); ++at) {
    if (!data[at].empty()) find_group_outliers(run, data[at], reach, peer_groups[at]);
  }
  std::erase_if(peer_groups, [](const PeerGroup& peer_group) { return peer_group.peers.empty(); });
  return peer_groups;
}

std::vector<Outlier> list_outliers(const std::vector<PeerGroup>& peer_groups) {
  std::map<DeviceLocation, Outlier> worst;
  for (std::size_t at = 0; at < peer_groups.size(); ++at) {
    for (const PeerComparison& peer : peer_groups[at].peers) {
      if (peer.is_outlier && peer.slowdown > worst[peer.member].peer.slowdown)
        worst[peer.member] = {at, peer};
    }
  }
  std::vector<Outlier> all;
  all.reserve(worst.size());
  for (const auto& [member, outlier] : worst) all.push_back(outlier);
  std::ranges::stable_sort(
      all, [](const Outlier& a, const Outlier& b) { return a.peer.slowdown > b.peer.slowdown; });
  return all;
}

}  // namespace breakeven
