#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/model/run.hpp"
#include "core/model/threshold.hpp"

namespace breakeven {

inline constexpr double default_tolerance = 0.05;

/// `same`: the data rules out a change beyond the tolerance. `inconclusive`: it neither shows such
/// a change nor rules it out.
enum class ChangeKind { same, faster, slower, inconclusive };
/// The enumerator's name.
std::string_view get_name(ChangeKind change);

/// The change of one series from the earlier run to the later one.
struct SeriesChange {
  SeriesId before = 0;
  SeriesId after = 0;
  ChangeKind change = ChangeKind::same;
  /// The sizes that changed, or else all that were compared, and the median speed-up over them.
  SizeRange sizes;
  double speedup = 1;
  double speedup_low = 1;  ///< Its 95% confidence interval.
  double speedup_high = 1;
  bool is_faster_elsewhere = false;  ///< `slower` at `sizes`, but faster in another range.
  bool newly_fails = false;

  std::optional<Threshold> threshold_before;
  std::optional<Threshold> threshold_after;
  /// The verdict changed between `offload` and `stay`, or the threshold intervals do not overlap.
  bool threshold_moved = false;

  bool is_regression() const { return newly_fails || change == ChangeKind::slower; }
};

struct Comparison {
  std::vector<SeriesChange> changes;
  /// Series without a counterpart, or without a size in common with it.
  std::vector<SeriesId> only_before;
  std::vector<SeriesId> only_after;
};

/// Whether two series of different runs have the same configuration. Ignores their problems, and
/// their thread counts, which differ between machines.
bool corresponds(const Series& a, const Series& b);

/// A series has changed if the confidence interval of its time ratio, over all sizes or over a
/// third of them, lies beyond `tolerance`.
Comparison compare(const Run& before, const Run& after, double tolerance = default_tolerance);

}  // namespace breakeven
