#include "core/analysis/thresholds.hpp"
#include "core/io/run_loader.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/process.hpp"
#include "tests/support/simulated_machine.hpp"

namespace breakeven::test {
namespace {

TEST(SingleSamples, ACoarseStepGivesAThresholdBetweenTheBracketingSizes) {
  for (const auto& [file, below, above] :
       {std::tuple{"/coarse-step.csv", 33, 65}, {"/every-32nd-size.csv", 64, 96}}) {
    const auto thresholds = compute_thresholds(open_run(BREAKEVEN_TEST_DATA + std::string(file)));
    ASSERT_GE(thresholds.size(), 2);
    for (const Threshold& threshold : thresholds) {
      EXPECT_EQ(threshold.verdict, Verdict::offload);
      EXPECT_GT(threshold.low, below);
      EXPECT_LE(threshold.size, above);
    }
  }
}

TEST(SingleSamples, TheReportPrintsMeasuredRates) {
  EXPECT_THAT(shell("breakeven report " BREAKEVEN_TEST_DATA "/coarse-step.csv").out,
              testing::ContainsRegex("65x65x65 +99.0 +10.9 +9.98"));
}

TEST(SingleSamples, ACpuThatStallsIsJudgedWithoutItsStalls) {
  const auto thresholds = compute_thresholds(open_run(BREAKEVEN_TEST_DATA "/cpu-stalls.csv"));
  ASSERT_EQ(thresholds.size(), 3);
  for (const Threshold& threshold : thresholds) {
    EXPECT_NE(threshold.verdict, Verdict::offload);
    EXPECT_NEAR(threshold.top_speedup, 1.0 / 3, 0.01);
    EXPECT_TRUE(threshold.earlier.empty());
  }
  EXPECT_THAT(shell("breakeven report " BREAKEVEN_TEST_DATA "/cpu-stalls.csv").out,
              HasSubstr("bimodal"));
}

TEST(SingleSamples, NoiseAndSpikesSeldomWidenTheIntervalPastFortyPercent) {
  constexpr int trial_count = 200;
  int covered_count = 0;
  int wide_count = 0;
  RunHeader header = make_pair_header(512);
  header.plan.sizes.step = 1;
  header.plan.one_sample = true;
  for (int seed = 0; seed < trial_count; ++seed) {
    SimulatedMachine machine(plain_cpu, gpu_crossing_at(40 + seed, 1 + seed % 3),
                             {.noise = 0.1, .spikes = 0.03}, seed);
    const Threshold threshold = compute_threshold(run_on(machine, header), 1).value();
    const std::int64_t expected = machine.true_threshold(512);
    covered_count += threshold.low <= expected && expected <= threshold.high ? 1 : 0;
    wide_count +=
        threshold.verdict != Verdict::offload || 10 * threshold.high > 14 * threshold.low ? 1 : 0;
  }
  EXPECT_GE(covered_count, 0.93 * trial_count);
  EXPECT_LE(wide_count, 0.15 * trial_count) << covered_count;
}

}  // namespace
}  // namespace breakeven::test
