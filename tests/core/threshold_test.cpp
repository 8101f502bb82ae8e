#include <random>

#include "core/analysis/statistics.hpp"
#include "core/analysis/thresholds.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/simulated_machine.hpp"

namespace breakeven::test {
namespace {

/// Sizes 10, 20, ... with a sure win for each +, a sure loss for each - and a tie for each 0.
Threshold judged(std::string_view pattern) {
  std::vector<SpeedupEstimate> speedups;
  for (const char sign : pattern) {
    const double log_speedup = sign == '+' ? 0.5 : sign == '-' ? -0.5 : 0.02;
    speedups.push_back({10 * (std::ssize(speedups) + 1), log_speedup, log_speedup, 0.1, 3});
  }
  return estimate_threshold(speedups, Shape("d,d"));
}

TEST(Verdict, IsThatOfTheTopOfTheRange) {
  EXPECT_EQ(judged("--++").verdict, Verdict::offload);
  EXPECT_EQ(judged("-++-").verdict, Verdict::stay);
  EXPECT_EQ(judged("-++0").verdict, Verdict::undecided);
  EXPECT_THAT(judged("-++-").earlier, ElementsAre(SizeRange{15, 30}));
}

TEST(Verdict, OnlyASignificantLossEndsARange) {
  EXPECT_EQ(judged("-+0+").size, 15);
  EXPECT_EQ(judged("-+-+").size, 35);
  EXPECT_THAT(judged("++-+-+").earlier, ElementsAre(SizeRange{10, 20}, SizeRange{35, 40}));
}

TEST(Verdict, TiesAtTheCrossingWidenTheInterval) {
  const Threshold threshold = judged("--00++");
  EXPECT_EQ(threshold.low, 21);
  EXPECT_EQ(threshold.high, 50);
  EXPECT_FALSE(threshold.at_or_below);
  EXPECT_TRUE(judged("+++").at_or_below);
}

TEST(Statistics, TheAnytimeIntervalSurvivesALookAfterEverySample) {
  std::mt19937_64 random(1);
  std::normal_distribution<double> normal;
  int misled = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    double sum = 0;
    double squares = 0;
    bool missed = false;
    for (std::size_t count = 1; count <= 300; ++count) {
      const double value = normal(random);
      sum += value;
      squares += value * value;
      const auto n = static_cast<double>(count);
      missed |= count > 1 &&
                std::abs(sum / n) > compute_confidence_sequence_half_width(
                                        count, std::sqrt((squares - sum * sum / n) / (n - 1)));
    }
    misled += missed ? 1 : 0;
  }
  EXPECT_LE(misled, 50);
  EXPECT_GT(misled, 5);
}

TEST(Statistics, ASpikeBarelyMovesASummary) {
  EXPECT_NEAR(compute_winsorized_moments(std::vector{1.0, 1.1, 0.9, 1.05, 50.0}).mean, 1.05, 0.02);
}

// The benchmark's trials use other seeds.
constexpr int first_seed = 5000;

class SimulatedTrials : public ::testing::TestWithParam<std::size_t> {
 protected:
  const Scenario& scenario() const { return get_scenarios()[GetParam()]; }
};

TEST_P(SimulatedTrials, TheIntervalContainsTheTrueCrossing) {
  const Coverage coverage = coverage_in(scenario(), 1000, first_seed);
  EXPECT_GE(coverage.held, 930);
  if (scenario().noise_model.drift == 0 && !scenario().noise_model.real_noise) {
    EXPECT_LT(coverage.median_width, 0.1);
  }
}

TEST_P(SimulatedTrials, IdenticalInstancesSeldomGiveOffload) {
  EXPECT_LE(false_offloads_in(scenario(), 1000, first_seed), 10);
}

INSTANTIATE_TEST_SUITE_P(Scenarios, SimulatedTrials,
                         ::testing::Range<std::size_t>(0, get_scenarios().size()),
                         [](const auto& test) {
                           return std::string(get_scenarios()[test.param].name);
                         });

class StallingMachines : public ::testing::TestWithParam<Sampling> {};

TEST_P(StallingMachines, TheIntervalContainsTheCrossoverAndNoVerdictContradictsThePoints) {
  const VerdictCounts counts = count_verdicts(GetParam(), 300, first_seed);
  EXPECT_GE(counts.covered, 0.93 * 300);
  EXPECT_EQ(counts.contradicted, 0);
}

INSTANTIATE_TEST_SUITE_P(Samplings, StallingMachines,
                         ::testing::Values(Sampling::searched, Sampling::stepped,
                                           Sampling::one_sample, Sampling::recorded),
                         [](const auto& test) {
                           return split("searched,stepped,one_sample,recorded", ',')[test.index];
                         });

}  // namespace
}  // namespace breakeven::test
