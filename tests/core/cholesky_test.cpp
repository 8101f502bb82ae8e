#include <gmock/gmock.h>

#include <bit>
#include <set>

#include "core/io/fault_campaign_report.hpp"
#include "core/workloads/potrf/host_backend.hpp"
#include "core/workloads/potrf/potrf.hpp"
#include "tests/support/cholesky_expectations.hpp"
#include "tests/support/hardware_runs.hpp"
#include "tests/support/process.hpp"
#include "tests/support/shuffled_backend.hpp"

namespace breakeven::potrf {
namespace {

using testing::HasSubstr;

class CholeskyOnCpu : public testing::Test {
 protected:
  static constexpr Grid grid{61, 8};

  Trial::Outcome meet(AbftScheme protection, const std::vector<Fault>& faults) {
    return trial.run({protection, grid, 1, 1}, faults);
  }

  std::shared_ptr<Backend> cpu = potrf::host_backend(test::runner().blas());
  std::vector<double> matrix = SpdMatrixSpec{grid.n, Spectrum::scattered, 100}.matrix();
  Trial trial{*cpu, matrix, grid.n, 1};
};

TEST_F(CholeskyOnCpu, FactorsAKnownMatrix) {
  std::vector<double> known{4, 12, -16, 12, 37, -43, -16, -43, 98};
  EXPECT_TRUE(Cholesky(*cpu, {AbftScheme::enhanced, {3, 2}}).factorize(known.data()).has_factor());
  EXPECT_THAT(known, testing::Pointwise(testing::DoubleEq(), {2, 6, -8, 12, 1, 5, -16, -43, 3}));
}

TEST_F(CholeskyOnCpu, FactorsAnyOrderAndLeavesTheUpperTriangle) {
  for (const Grid shape : {Grid{1, 1}, {2, 8}, {9, 1}, {33, 16}, {64, 16}, {100, 7}}) {
    test::expect_right_factors(*cpu, shape);
  }
}

TEST_F(CholeskyOnCpu, NamesTheColumnOfAnIndefiniteMatrixAndNoFault) {
  for (const Index column : {1, 8, 9, 30, 61}) {
    for (const double wild : {0.0, 1e9}) test::expect_indefinite_at(*cpu, grid, column, wild);
  }
}

TEST_F(CholeskyOnCpu, GivesTheSameBitsInEveryOrderThatTheLanesAllow) {
  for (std::uint64_t seed = 0; seed < 240; ++seed) {
    const Method method{protections[seed % 4], grid, 1, static_cast<Index>(1 + seed % 3)};
    trial.run(method);
    test::ShuffledBackend shuffled(*cpu, seed);
    Trial disordered(shuffled, matrix, grid.n, 1);
    ASSERT_EQ(disordered.run(method).fault_outcome, FaultOutcome::harmless) << "seed " << seed;
    ASSERT_TRUE(disordered.fetch() == trial.fetch()) << "seed " << seed;
  }
}

TEST_F(CholeskyOnCpu, RepairsSingleFaultsOfEveryPhase) {
  test::expect_single_faults_repaired(*cpu, {96, 12}, 1000);
}

TEST_F(CholeskyOnCpu, RepairsThemWithLookAheadToo) {
  test::ShuffledBackend shuffled(*cpu, 1);
  test::expect_single_faults_repaired(shuffled, grid, 200);
}

// Injection waits for all lanes to rest. A real fault does not.
TEST_F(CholeskyOnCpu, SurvivesAFlipBetweenAnyTwoOperations) {
  std::mt19937_64 random(1);
  int noticed = 0;
  for (std::uint64_t seed = 0; seed < 800; ++seed) {
    std::vector<double> factor = matrix;
    const Fault fault = draw_fault(grid, std::nullopt, random);
    double& target = factor[fault.row + fault.column * grid.n];
    test::ShuffledBackend shuffled(*cpu, seed);
    shuffled.between_operations = [&, left = random() % 110]() mutable {
      if (left-- != 0) return;
      target = std::bit_cast<double>(std::bit_cast<std::uint64_t>(target) ^ (1ULL << fault.bit));
    };
    const Result result =
        Cholesky(shuffled, {AbftScheme::enhanced, grid, 1, static_cast<Index>(2 + seed % 2)})
            .factorize(factor.data());
    ASSERT_LE(Residual(matrix.data(), grid.n, seed).of(factor.data()), residual_limit(grid.n))
        << seed;
    ASSERT_FALSE(result.restarted()) << seed;
    noticed += result.incidents.empty() ? 0 : 1;
  }
  EXPECT_GT(noticed, 400);
}

TEST_F(CholeskyOnCpu, NeverReturnsAWrongFactorAfterManyFaults) {
  const CampaignStatistics campaign_statistics =
      run_campaign(*cpu, {.grid = grid, .runs = 200, .faults = 8});
  EXPECT_EQ(campaign_statistics.back().count(FaultOutcome::wrong), 0);
  EXPECT_GT(harmful_runs(campaign_statistics), 180);
}

TEST_F(CholeskyOnCpu, RaisesNoFalseAlarm) { test::expect_no_false_alarms(*cpu, {160, 16}, 1000); }

TEST_F(CholeskyOnCpu, EachVariantHasItsOwnLimit) {
  const auto outcome_counts = [this](const Fault& fault) {
    std::vector<FaultOutcome> all;
    all.reserve(protections.size());
    for (const AbftScheme protection : protections)
      all.push_back(meet(protection, {fault}).fault_outcome);
    return all;
  };
  using enum FaultOutcome;
  // It spreads, unless the output is checked.
  EXPECT_EQ(outcome_counts({3, FaultPhase::update, 50, 26, 50}),
            (std::vector{wrong, restarted, repaired, repaired}));
  // Nothing reads this block again.
  EXPECT_EQ(outcome_counts({6, FaultPhase::stored, 20, 3, 50}),
            (std::vector{wrong, repaired, wrong, repaired}));
  // It spoils an update and its checksums alike.
  EXPECT_EQ(outcome_counts({3, FaultPhase::before_update, 26, 3, 50}),
            (std::vector{wrong, restarted, restarted, repaired}));
  EXPECT_EQ(outcome_counts({3, FaultPhase::update, 50, 26, 0}), std::vector(4, harmless));
}

TEST_F(CholeskyOnCpu, RebuildsTheVeryElementWhateverItBecame) {
  // Bit 62 makes an infinity of the 1 on the diagonal, and something huge of the rest.
  matrix[0] = 1;
  Trial with_one(*cpu, matrix, grid.n, 1);
  for (const Index row : {0, 45}) {
    const Fault fault{8, FaultPhase::stored, row, 0, 62};
    const auto outcome = with_one.run({AbftScheme::enhanced, grid}, {&fault, 1});
    EXPECT_EQ(outcome.fault_outcome, FaultOutcome::repaired);
    ASSERT_EQ(outcome.result.incidents.size(), 1U);
    EXPECT_EQ(outcome.result.incidents[0].rows.from, row);
    EXPECT_EQ(outcome.result.redone, 0);
  }
}

TEST_F(CholeskyOnCpu, StartsAgainAfterTwoFaultsInOneColumnOfAFinishedBlock) {
  EXPECT_EQ(meet(AbftScheme::enhanced,
                 {{8, FaultPhase::stored, 41, 3, 51}, {8, FaultPhase::stored, 46, 3, 50}})
                .fault_outcome,
            FaultOutcome::restarted);
}

TEST_F(CholeskyOnCpu, ALongerIntervalNoticesLater) {
  const Fault fault{5, FaultPhase::stored, 60, 3, 40};
  const auto first_answer = [&](Index interval) {
    return trial.run({AbftScheme::enhanced, grid, interval, 1}, {&fault, 1}).result.redone;
  };
  EXPECT_EQ(first_answer(1), 0);
  EXPECT_GT(first_answer(4), 0);
}

TEST_F(CholeskyOnCpu, ProbesEstimateTheExactResidual) {
  const double estimate = meet(AbftScheme::none, {{8, FaultPhase::stored, 40, 17, 30}}).residual;
  const double exact = test::exact_residual(matrix, trial.fetch(), grid.n);
  EXPECT_GT(exact, residual_limit(grid.n));
  EXPECT_THAT(estimate / exact, testing::AllOf(testing::Gt(0.5), testing::Lt(2)));
}

TEST(CholeskyFaults, ReachEveryPhaseAndBitAndTheChecksums) {
  std::mt19937_64 random(1);
  std::set<std::pair<FaultPhase, bool>> indices;
  std::set<int> bits;
  for (int i = 0; i < 1000; ++i) {
    const Fault fault = draw_fault({64, 8}, std::nullopt, random);
    indices.emplace(fault.phase, fault.in_checksum);
    bits.insert(fault.bit);
    EXPECT_EQ(get_fault_kind(draw_fault({1, 1}, FaultKind::computing, random).phase),
              FaultKind::computing);
  }
  EXPECT_EQ(indices.size(), 12U);
  EXPECT_EQ(bits.size(), 64U);
}

TEST(CholeskyWorkload, EveryImplementationPassesItsCheck) {
  const auto points =
      test::all_points(test::measured({.workloads = {"potrf"},
                                       .sizes = parse_sizes("1,37,150"),
                                       .impls = potrf_workload().cpu_impls,
                                       .options = {{"block", "d/5+1"}, {"interval", "2"}},
                                       .gpu = false,
                                       .passes = 0}));
  EXPECT_EQ(points.size(), 15U);
  for (const Point& point : points) EXPECT_EQ(point.check, VerificationStatus::passed);
}

TEST(CholeskyWorkload, VerificationFailsOneCorruptedElement) {
  const Problem problem{"potrf", Precision::fp64, Shape("d")};
  const SizedProblem task{problem, 50, Implementation::own};
  std::vector<double> matrix(2500);
  const std::array operands{std::as_writable_bytes(std::span(matrix)).data()};
  potrf_workload().make_inputs(task, operands, 1);
  const Verifier verifier = potrf_workload().verifier(task, operands, 1);
  blocked_call(task, potrf::host_backend(test::runner().blas()))(operands);
  EXPECT_FALSE(verifier(operands).fault);
  matrix[49] += 1e-10;
  EXPECT_TRUE(verifier(operands).fault);
  matrix[49] = NAN;
  EXPECT_TRUE(verifier(operands).fault);
}

TEST(CholeskyCommand, ReportsAnIndefiniteMatrixWithItsColumn) {
  for (const std::string impl : {"library", "abft-enhanced"}) {
    const auto finished = test::shell(
        "breakeven run --workload potrf --no-gpu --sizes 40 --set diagonal=-1 --impl " + impl);
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.err, HasSubstr("not positive definite: the pivot of column 1 "));
  }
}

TEST(CholeskyCommand, ACampaignFollowsFromItsSeed) {
  const auto report = [](const std::string& seed) {
    const auto finished =
        test::shell("breakeven faults --size 48 --runs 60 --kind computing --json --seed " + seed);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return CampaignReport::from_json(finished.out);
  };
  const CampaignReport first = report("0");
  EXPECT_THAT(first.caption(), HasSubstr("60 runs with 1 computing fault each"));
  EXPECT_EQ(first.campaign_statistics[1].outcome_counts,
            report("0").campaign_statistics[1].outcome_counts);
  EXPECT_NE(first.campaign_statistics[1].redone, report("2").campaign_statistics[1].redone);
  EXPECT_EQ(first.campaign_statistics[2].saved, harmful_runs(first.campaign_statistics))
      << "online repairs computing faults";
  EXPECT_THAT(test::shell("breakeven faults --size 48 --runs 5 --faults 0").out,
              HasSubstr("False alarms"));
}

TEST(CholeskyCommand, RefusesABadCampaign) {
  for (const std::string flags :
       {"--size 0", "--block 513", "--kind cosmic", "--faults -1", "--size 9000 --block 1"}) {
    EXPECT_EQ(test::shell("breakeven faults " + flags).status, 2) << flags;
  }
  EXPECT_THAT(test::shell("breakeven faults --size 2000000").err, HasSubstr("memory"));
}

TEST(CholeskyFaults, ThatMimicOneFaultNeverGiveAWrongFactor) {
  const auto backend = potrf::host_backend(test::runner().blas());
  for (const Campaign& campaign :
       std::vector<Campaign>{{.grid = {4, 4}, .runs = 1, .faults = 2, .seed = 378},
                             {.grid = {32, 16}, .runs = 1, .faults = 16, .seed = 116},
                             {.grid = {4, 4}, .runs = 20'000, .faults = 1},
                             {.grid = {4, 4}, .runs = 20'000, .faults = 2},
                             {.grid = {8, 4}, .runs = 5000, .faults = 16}}) {
    EXPECT_EQ(potrf::run_campaign(*backend, campaign).back().count(potrf::FaultOutcome::wrong), 0)
        << "order " << campaign.grid.n << ", " << campaign.faults << " faults";
  }
}

}  // namespace
}  // namespace breakeven::potrf
