#pragma once

#include <array>

#include "core/workloads/potrf/fault_trial.hpp"

namespace breakeven::potrf {

/// A fault-injection campaign. Each run uses a new matrix and the same faults for every variant.
struct Campaign {
  Grid grid{512, 64};
  Index interval = 1;
  Index runs = 200;
  /// Faults per run. 0 tests for false positives, with a random matrix order from 1 to `grid.n`.
  Index faults = 1;
  std::optional<FaultKind> kind;
  std::uint64_t seed = 1;
};

/// The results of one ABFT variant.
struct VariantStatistics {
  AbftScheme protection = AbftScheme::none;
  std::array<Index, 4> outcome_counts{};
  /// The number of runs that are wrong without ABFT and that this variant repaired without a
  /// restart.
  Index saved = 0;
  /// The largest residual of an accepted factor, in units of n times the unit roundoff.
  double worst_residual = 0;
  /// Means over the runs with outcome `repaired` or `restarted`.
  double redone = 0;
  double recovery_seconds = 0;
  /// The mean over the runs with outcome `harmless`.
  double seconds_without_recovery = 0;

  Index count(FaultOutcome fault_outcome) const {
    return outcome_counts[static_cast<std::size_t>(fault_outcome)];
  }
  Index recoveries() const {
    return count(FaultOutcome::repaired) + count(FaultOutcome::restarted);
  }
};

/// In the order of `protections`.
using CampaignStatistics = std::array<VariantStatistics, protections.size()>;

inline Index harmful_runs(const CampaignStatistics& campaign_statistics) {
  return campaign_statistics.front().count(FaultOutcome::wrong);
}

/// `should_continue` receives the number of completed runs and returns false to stop the campaign.
/// Throws PointUnavailableError.
CampaignStatistics run_campaign(Backend& backend, const Campaign& campaign,
                                const std::function<bool(Index done)>& should_continue = {});

}  // namespace breakeven::potrf
