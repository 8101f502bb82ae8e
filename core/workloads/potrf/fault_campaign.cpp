#include "core/workloads/potrf/fault_campaign.hpp"

#include <algorithm>

#include "core/workloads/potrf/spd_matrix.hpp"

namespace breakeven::potrf {
namespace {

void enter(VariantStatistics& statistics, const Trial::Outcome& outcome, Index n) {
  ++statistics.outcome_counts[static_cast<std::size_t>(outcome.fault_outcome)];
  if (outcome.fault_outcome == FaultOutcome::wrong) return;
  statistics.worst_residual =
      std::max(statistics.worst_residual, outcome.residual / residual_limit(n) * residual_multiple);
  const auto average_in = [](double& mean, double value, Index count) {
    mean += (value - mean) / static_cast<double>(count);
  };
  if (outcome.fault_outcome == FaultOutcome::harmless) {
    return average_in(statistics.seconds_without_recovery, outcome.seconds,
                      statistics.count(FaultOutcome::harmless));
  }
  average_in(statistics.redone, outcome.result.redone, statistics.recoveries());
  average_in(statistics.recovery_seconds, outcome.seconds, statistics.recoveries());
}

}  // namespace

CampaignStatistics run_campaign(Backend& backend, const Campaign& campaign,
                                const std::function<bool(Index)>& should_continue) {
  CampaignStatistics campaign_statistics;
  for (std::size_t i = 0; i < campaign_statistics.size(); ++i)
    campaign_statistics[i].protection = protections[i];
  std::mt19937_64 random(campaign.seed);
  for (Index run = 0; run < campaign.runs && (!should_continue || should_continue(run)); ++run) {
    Grid grid = campaign.grid;
    if (campaign.faults == 0) grid.n = 1 + static_cast<Index>(random() % grid.n);
    const SpdMatrixSpec matrix_spec = draw_matrix_spec(grid.n, random());
    Trial trial(backend, matrix_spec.matrix(), grid.n, matrix_spec.seed);
    std::vector<Fault> faults(campaign.faults);
    for (Fault& fault : faults) fault = draw_fault(grid, campaign.kind, random);

    bool harmful = false;
    for (std::size_t i = 0; i < campaign_statistics.size(); ++i) {
      const Method method{protections[i], grid, campaign.interval, backend.default_depth()};
      // Warm-up: exclude code loading and first allocations from the recovery times.
      if (run == 0) trial.run(method);
      const Trial::Outcome outcome = trial.run(method, faults);
      if (method.protection == AbftScheme::none)
        harmful = outcome.fault_outcome == FaultOutcome::wrong;

      campaign_statistics[i].saved +=
          harmful && outcome.fault_outcome == FaultOutcome::repaired ? 1 : 0;
      enter(campaign_statistics[i], outcome, grid.n);
    }
  }
  return campaign_statistics;
}

}  // namespace breakeven::potrf
