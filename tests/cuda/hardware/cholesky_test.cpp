#include "core/workloads/potrf/gpu_backend.hpp"
#include "core/workloads/potrf/potrf.hpp"
#include "tests/support/cholesky_expectations.hpp"
#include "tests/support/hardware_runs.hpp"

namespace breakeven::potrf {
namespace {

class CholeskyOnGpu : public testing::Test {
 protected:
  void SetUp() override {
    if (const MachineInfo machine = test::runner().machine(); !machine.gpu)
      GTEST_SKIP() << machine.no_gpu;
    gpu = potrf::open_gpu_backend(0);
  }

  static Plan plan(const Options& options) {
    return {.workloads = {"potrf"},
            .sizes = parse_sizes("1,333"),
            .modes = potrf_workload().modes,
            .impls = potrf_workload().gpu_impls,
            .options = options,
            .cpu = false,
            .passes = 0};
  }

  std::shared_ptr<Backend> gpu;
};

TEST_F(CholeskyOnGpu, FactorsAnyOrderAndLeavesTheUpperTriangle) {
  for (const Grid grid : {Grid{1, 1}, {31, 8}, {33, 32}, {131, 50}, {700, 300}, {1025, 1024}}) {
    test::expect_right_factors(*gpu, grid);
  }
}

TEST_F(CholeskyOnGpu, FactorsAMatrixLargeEnoughForTheWideKernel) {
  test::expect_right_factors(*gpu, {4102, 1024});
}

TEST_F(CholeskyOnGpu, NamesTheColumnOfAnIndefiniteMatrixAndNoFault) {
  for (const Index column : {1, 33, 81, 200}) {
    for (const double wild : {0.0, 1e9}) test::expect_indefinite_at(*gpu, {200, 80}, column, wild);
  }
}

TEST_F(CholeskyOnGpu, RepairsSingleFaultsOfEveryPhase) {
  test::expect_single_faults_repaired(*gpu, {317, 40}, 60);
}

TEST_F(CholeskyOnGpu, RaisesNoFalseAlarm) { test::expect_no_false_alarms(*gpu, {600, 160}, 30); }

TEST_F(CholeskyOnGpu, EveryImplementationPassesItsCheckInEveryMode) {
  const auto points = test::all_points(test::measured(plan({{"block", "100"}})));
  EXPECT_EQ(points.size(), 30U);
  for (const Point& point : points) EXPECT_EQ(point.check, VerificationStatus::passed);
}

TEST_F(CholeskyOnGpu, SkipsGraphReplay) {
  const auto run = test::measured(plan({{"graph", "on"}}));
  EXPECT_TRUE(test::all_points(run).empty());
  EXPECT_EQ(run.end()->outcome, Outcome::complete);
}

}  // namespace
}  // namespace breakeven::potrf
