
#include <format>

#include "core/workloads/potrf/fault_campaign.hpp"
#include "core/workloads/potrf/gpu_backend.hpp"
#include "core/workloads/potrf/host_backend.hpp"
#include "core/workloads/potrf/potrf.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/support/hardware_runs.hpp"

namespace breakeven::bench {
namespace {

void score_campaigns(potrf::Backend& backend) {
  using potrf::FaultOutcome;
  constexpr potrf::Index runs = 1000;
  const potrf::CampaignStatistics with_faults = potrf::run_campaign(backend, {.runs = runs});
  for (const potrf::VariantStatistics& statistics : with_faults) {
    mention(get_name(potrf::get_implementation(statistics.protection)),
            std::format(
                "{} repaired, {} restarted, {} harmless, {} wrong; {} saved, {:.0f}% redone",
                statistics.count(FaultOutcome::repaired), statistics.count(FaultOutcome::restarted),
                statistics.count(FaultOutcome::harmless), statistics.count(FaultOutcome::wrong),
                statistics.saved, 100 * statistics.redone));
  }
  const potrf::VariantStatistics& enhanced = with_faults.back();
  const potrf::Index harmful = potrf::harmful_runs(with_faults);
  score("Wrong factors of abft-enhanced",
        std::format("{} of {}, worst residual {:.2f} n u", enhanced.count(FaultOutcome::wrong),
                    runs, enhanced.worst_residual),
        std::format("own: {}", with_faults.front().count(FaultOutcome::wrong)), "none",
        enhanced.count(FaultOutcome::wrong) == 0);
  score("Harmful faults that it repairs", std::format("{} of {}", enhanced.saved, harmful), "",
        "99%", 100 * enhanced.saved >= 99 * harmful);

  potrf::Index alarm_count = 0;
  for (const potrf::VariantStatistics& statistics :
       potrf::run_campaign(backend, {.grid = {768, 96}, .runs = runs, .faults = 0})) {
    alarm_count += runs - statistics.count(FaultOutcome::harmless);
  }
  score("False alarms", std::format("{} in {} runs of each variant", alarm_count, runs), "", "none",
        alarm_count == 0);
}

/// Campaigns of 2 to 16 faults at orders 4 to 64, each with `runs_per_campaign` runs.
void score_multiple_faults(potrf::Backend& backend, potrf::Index runs_per_campaign) {
  potrf::Index run_count = 0;
  potrf::Index wrong_count = 0;
  for (const potrf::Index order : {4, 7, 16, 32, 64}) {
    for (const potrf::Index block : {order, order / 2}) {
      for (const potrf::Index faults : {2, 3, 8, 16}) {
        run_count += runs_per_campaign;
        const potrf::Campaign campaign{.grid = {order, block},
                                       .runs = runs_per_campaign,
                                       .faults = faults,
                                       .seed = static_cast<std::uint64_t>(run_count)};
        wrong_count +=
            potrf::run_campaign(backend, campaign).back().count(potrf::FaultOutcome::wrong);
      }
    }
  }
  score("Wrong factors after 2 to 16 faults, at orders 4 to 64",
        std::format("{} of {}", wrong_count, run_count), "", "none", wrong_count == 0);
}

}  // namespace

void faults_on_cpu() {
  const auto backend = potrf::host_backend(test::runner().blas());
  score_campaigns(*backend);
  score_multiple_faults(*backend, 5000);
}

void faults_on_gpu() {
  const auto backend = potrf::open_gpu_backend(0);
  score_campaigns(*backend);
  score_multiple_faults(*backend, 100);
}

}  // namespace breakeven::bench
