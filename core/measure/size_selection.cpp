#include "core/measure/size_selection.hpp"

#include <algorithm>
#include <numbers>

#include "core/analysis/statistics.hpp"
#include "core/analysis/thresholds.hpp"
#include "core/planning/size_grid.hpp"

namespace breakeven {
namespace {

// Gaps between neighboring sizes, as logarithms of their ratios.
constexpr double crossing_gap = 0.05;
constexpr double finest_gap = 0.015;
constexpr double dip_gap = 0.05;
/// Curves are not smooth, so the candidate may be slower between sizes with a smaller log speed-up.
constexpr double dip_log_speedup = 0.35;
constexpr double disturbed_radius = 0.5;
/// If the interval lies this far from a log speed-up of 0, further passes cannot change its sign.
constexpr double plain_lead = std::numbers::ln2;

class SizeRequestList {
 public:
  SizeRequestList(std::span<const SpeedupEstimate> speedups, const Shape& shape)
      : speedups_(speedups), shape_(shape) {}

  void request_repeat(std::size_t index, bool essential = false) {
    requests_.push_back({speedups_[index].size, essential});
  }

  void request_repeat_if_uncertain(std::size_t index) {
    if (std::abs(speedups_[index].center) - speedups_[index].radius < plain_lead)
      request_repeat(index);
  }

  void confirm(std::size_t index) {
    if (speedups_[index].passes < min_passes) request_repeat(index, true);
  }

  /// Requests a size between the estimates at `index - 1` and `index`, if their log distance
  /// exceeds `widest`.
  void fill_before(std::size_t index, double widest, bool essential = false) {
    if (index == 0 || log_ratio(speedups_[index].size, speedups_[index - 1].size) <= widest) return;
    if (const auto size = size_between(shape_, speedups_[index - 1].size, speedups_[index].size)) {
      requests_.push_back({*size, essential, true});
    }
  }

  std::vector<SizeRequest> take() { return std::move(requests_); }

 private:
  std::span<const SpeedupEstimate> speedups_;
  const Shape& shape_;
  std::vector<SizeRequest> requests_;
};

std::size_t find_index(std::span<const SpeedupEstimate> speedups, std::int64_t size) {
  return static_cast<std::size_t>(
      std::ranges::partition_point(
          speedups, [size](const SpeedupEstimate& margin) { return margin.size < size; }) -
      speedups.begin());
}

/// Bisects each crossover and requests `min_passes` passes on both sides of it.
void bisect_crossovers(std::span<const SpeedupEstimate> speedups, SizeRequestList& list) {
  std::optional<std::size_t> decided;
  for (std::size_t i = 0; i < speedups.size(); ++i) {
    if (!speedups[i].wins() && !speedups[i].loses()) continue;
    if (decided && speedups[*decided].wins() != speedups[i].wins()) {
      std::size_t turn = *decided + 1;
      while ((speedups[turn].log_speedup > log_min_significant_speedup) != speedups[i].wins())
        ++turn;
      list.fill_before(turn, crossing_gap, true);
      for (const std::size_t index : {turn - 1, turn, *decided, i}) list.confirm(index);
    }
    decided = i;
  }
}

/// Adds optional requests around the threshold: its estimate, its interval's bounds, then the rest.
void narrow_threshold(std::span<const SpeedupEstimate> speedups, const Threshold& threshold,
                      SizeRequestList& list) {
  const std::size_t low = find_index(speedups, threshold.low);
  const std::size_t estimate = find_index(speedups, threshold.size);
  const std::size_t high = find_index(speedups, threshold.high);
  if (high > 0) {
    for (const std::size_t index : {estimate, high, low}) {
      list.request_repeat_if_uncertain(index);
      if (index > 0) list.request_repeat_if_uncertain(index - 1);
    }
    const double widest = std::max(finest_gap, log_ratio(threshold.high, threshold.low) / 8);
    for (const std::size_t index : {estimate, high, low}) list.fill_before(index, widest);
    for (std::size_t i = high; i > low; --i) list.request_repeat_if_uncertain(i);
    for (std::size_t i = high; i > low; --i) list.fill_before(i, widest);
  }
  for (std::size_t i = high + 1; i < speedups.size(); ++i) {
    if (!speedups[i].wins()) list.request_repeat_if_uncertain(i);
  }
  for (std::size_t i = high + 1; i < speedups.size(); ++i) {
    if (std::min(speedups[i - 1].center, speedups[i].center) < dip_log_speedup)
      list.fill_before(i, dip_gap);
  }
}

}  // namespace

std::vector<SizeRequest> select_sizes(std::span<const SpeedupEstimate> speedups,
                                      const Shape& shape) {
  if (speedups.empty()) return {};
  SizeRequestList list(speedups, shape);
  const std::size_t top = speedups.size() - 1;
  if (std::abs(speedups[top].center) < 2 * speedups[top].radius + log_min_significant_speedup) {
    list.confirm(top);
    list.request_repeat(top);
  }
  bisect_crossovers(speedups, list);
  if (const Threshold threshold = estimate_threshold(speedups, shape);
      threshold.verdict == Verdict::offload) {
    narrow_threshold(speedups, threshold, list);
  }
  // A noisy measurement far from any crossover does not affect the verdict, but distorts the curve.
  for (std::size_t i = 0; i < speedups.size(); ++i) {
    if (speedups[i].passes < min_passes && speedups[i].radius > disturbed_radius)
      list.request_repeat(i);
  }
  return list.take();
}

}  // namespace breakeven
