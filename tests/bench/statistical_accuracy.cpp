
#include <format>

#include "core/analysis/thresholds.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/support/hardware_runs.hpp"
#include "tests/support/simulated_machine.hpp"

namespace breakeven::bench {

void simulated_coverage() {
  constexpr int trials = 1000;
  for (const test::Scenario& scenario : test::get_scenarios()) {
    const test::Coverage coverage = test::coverage_in(scenario, trials);
    const int offloads = test::false_offloads_in(scenario, trials);
    score(scenario.name,
          std::format("{} held, {:.1f}% wide, {} false `offload`", coverage.held,
                      100 * coverage.median_width, offloads),
          "", "930 held, at most 10 false", coverage.held >= 930 && offloads <= 10);
  }
  for (const auto& [name, sampling] : {std::pair{"stalls, searched", test::Sampling::searched},
                                       {"stalls, any step", test::Sampling::stepped},
                                       {"stalls, any step, one sample", test::Sampling::one_sample},
                                       {"stalls, against a recording", test::Sampling::recorded}}) {
    const test::VerdictCounts counts = test::count_verdicts(sampling, trials, 0);
    score(name,
          std::format("{} held, {} undecided, {} contradicted", counts.covered, counts.undecided,
                      counts.contradicted),
          "", "930 held, none contradicted", counts.covered >= 930 && counts.contradicted == 0);
  }
}

void identical_instances() {
  int tables = 0;
  int offloads = 0;
  for (std::int64_t top = 64; tables < 1000; top += 12) {
    const Run run = test::measured_against_itself({.workloads = {"gemm", "gemv"},
                                                   .precisions = {Precision::fp32, Precision::fp64},
                                                   .shapes = {"all"},
                                                   .sizes = {.low = 1, .high = top}});
    for (const Threshold& threshold : compute_thresholds(run)) {
      ++tables;
      if (threshold.verdict == Verdict::offload) ++offloads;
    }
  }
  score("OpenBLAS against itself", std::format("{} offloads in {} thresholds", offloads, tables),
        "", "at most 1%", 100 * offloads <= tables);
}

}  // namespace breakeven::bench
