#include "core/report/format.hpp"
#include "tests/cuda/hardware/gpu_fixture.hpp"
#include "tests/cuda/mode_plans.hpp"
#include "tests/support/workload_plans.hpp"

namespace breakeven::test {
namespace {

using Routines = RealGpu;

Plan gpu_routines(const Options& options, std::string_view sizes, std::vector<TransferMode> modes) {
  Plan plan = routines_plan(options, sizes);
  if (std::stod(runner().machine().gpu->capability) < 8) plan.precisions.resize(2);
  plan.modes = std::move(modes);
  plan.impls = {Implementation::library, Implementation::own};
  plan.reuse = {2};
  plan.cpu = false;
  return plan;
}

TEST_F(Routines, PassInEveryModeWithEveryOption) {
  for (const Options& options : routine_options()) {
    expect_all_passed(
        measured(gpu_routines(options, "1,33,301",
                              {TransferMode::once, TransferMode::always, TransferMode::resident,
                               TransferMode::pipelined, TransferMode::zero_copy})));
  }
}

TEST_F(Routines, PassFromAGraph) {
  expect_all_passed(measured(gpu_routines({{"graph", "on"}, {"batch", "3"}}, "150",
                                          {TransferMode::once, TransferMode::pipelined})));
}

TEST_F(Routines, PassWithABandOfOneDiagonal) {
  expect_all_passed(measured({.workloads = {"gbmv", "sbmv", "tbmv", "tbsv"},
                              .sizes = parse_sizes("2,301"),
                              .modes = {TransferMode::once},
                              .options = {{"bandwidth", "0"}},
                              .cpu = false}));
}

TEST_F(Routines, GemmOfEveryKindPassesInSubproblems) {
  for (const Options& options :
       {Options{{"batch", "40"}},
        {{"batch", "9"}, {"transa", "t"}, {"beta", "2"}, {"ldb", "d+3"}}}) {
    Plan plan = gpu_routines(options, "100", {TransferMode::pipelined});
    plan.workloads = {"gemm-batched"};
    plan.impls = {Implementation::library};
    plan.hosts = {HostMemoryKind::pinned, HostMemoryKind::pageable};
    plan.shapes = {"d,d/2+3,d/3+1"};
    plan.device_memory = 300'000;
    expect_all_passed(measured(plan));
    plan.workloads = {"gemm", "gemm-complex"};
    plan.options.erase("batch");
    plan.sizes = parse_sizes("500");
    expect_all_passed(measured(plan));
  }
}

TEST_F(Routines, EachPrecisionHasTheErrorOfItsName) {
  if (std::stod(runner().machine().gpu->capability) < 8) GTEST_SKIP() << "this card has no TF32";
  for (const auto& [precision, roundoff] : {std::pair{Precision::tf32, 0x1p-11},
                                            {Precision::fp16, 0x1p-11},
                                            {Precision::bf16, 0x1p-8}}) {
    const auto run = measured({.precisions = {precision},
                               .shapes = {"1024,1024,1024", "64,64,200000", "2000,1,2000"},
                               .modes = {TransferMode::resident},
                               .cpu = false});
    expect_all_passed(run);
    const double error = compute_point(run, 0, 1024).error.value();
    EXPECT_GT(error, roundoff / 4);
    EXPECT_LT(error, roundoff * 2);
  }
}

}  // namespace
}  // namespace breakeven::test
