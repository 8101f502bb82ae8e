#include <cuda_runtime_api.h>
#include <gmock/gmock.h>

#include <thread>

#include "core/analysis/points.hpp"
#include "core/analysis/thresholds.hpp"
#include "core/util/strings.hpp"
#include "tests/cuda/fake_cuda/fake_cuda.hpp"
#include "tests/cuda/mode_plans.hpp"

namespace breakeven::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// A is 48 bytes, B is 96 and C is 64.
Plan small_plan(TransferMode mode, Options options = {}) {
  return {.shapes = {"2,4,3"},
          .reuse = {3},
          .modes = {mode},
          .options = std::move(options),
          .cpu = false};
}

/// Everything that the plan's run asks of CUDA.
std::string calls_of(const Plan& plan) {
  get_fake_cuda().log.clear();
  const Run run = measured(plan);
  EXPECT_EQ(compute_point(run, 0, 4).check, VerificationStatus::passed);
  return join(get_fake_cuda().log, ", ");
}

TEST(Modes, AllPassTheirChecksWithEveryOption) {
  for (const Options& options : list_edge_case_options()) {
    expect_all_passed(measured(make_edge_case_plan(
        {TransferMode::once, TransferMode::always, TransferMode::resident}, options, "4,19")));
  }
  EXPECT_TRUE(get_fake_cuda().allocations.empty());
  EXPECT_EQ(get_fake_cuda().pinned_blocks, 0);
}

TEST(Modes, TheQuickerOnesPassWithAndWithoutAGraph) {
  for (Options options : list_edge_case_options()) {
    expect_all_passed(measured(
        make_edge_case_plan({TransferMode::pipelined, TransferMode::zero_copy}, options, "4,19")));
    options["graph"] = "on";
    expect_all_passed(measured(
        make_edge_case_plan({TransferMode::once, TransferMode::always, TransferMode::resident,
                             TransferMode::pipelined, TransferMode::zero_copy},
                            options, "19")));
  }
}

TEST(Modes, PipelinedWorksThroughAProblemLargerThanTheMemoryItMayUse) {
  for (const Options& options : list_edge_case_options()) {
    for (const std::int64_t limit : {4096, 9000}) {
      Plan plan = make_edge_case_plan({TransferMode::pipelined}, options, "70");
      plan.device_memory = limit;
      expect_all_passed(measured(plan));
    }
  }
  std::size_t workspaces = 0;
  for (const auto& [address, bytes] : get_fake_cuda().allocations) workspaces += bytes;
  EXPECT_LE(get_fake_cuda().max_allocated - workspaces, 9000);
  EXPECT_THAT(measured({.sizes = parse_sizes("70"),
                        .modes = {TransferMode::always},
                        .device_memory = 9000,
                        .cpu = false})
                  .skips(0)
                  .at(70)
                  .reason,
              HasSubstr("the limit is 8.79 KiB"));
}

TEST(Modes, ColumnsTravelEvenIfTheyLieTooFarApartForOneCopy) {
  get_fake_cuda().longest_pitch = 100;
  Plan plan = make_edge_case_plan({TransferMode::always}, list_edge_case_options().back(), "19");
  expect_all_passed(measured(plan));
  plan.modes = {TransferMode::pipelined};
  plan.device_memory = 2048;
  expect_all_passed(measured(plan));
}

TEST(Modes, ATransferTimesOneDirectionAndChecksBoth) {
  for (const auto& [direction, timed] : {std::pair{"up", "up 40, sync, up 40, sync"},
                                         {"down", "up 40, sync, down 40, sync, up 40, sync"},
                                         {"both", "up 40, down 40, sync, up 40"}}) {
    get_fake_cuda().log.clear();
    const auto run = measured(
        {.workloads = {"transfer"}, .shapes = {"40"}, .options = {{"direction", direction}}});
    EXPECT_EQ(compute_point(run, 0, 40).check, VerificationStatus::passed);
    EXPECT_THAT(join(get_fake_cuda().log, ", "), HasSubstr(timed));
  }
}

TEST(Modes, ZeroCopyCopiesNothing) {
  EXPECT_THAT(calls_of(small_plan(TransferMode::zero_copy)),
              Not(::testing::ContainsRegex("up|down")));
}

TEST(Modes, AGraphIsOneLaunchForTheWholeIteration) {
  EXPECT_THAT(calls_of(small_plan(TransferMode::once, {{"graph", "on"}})),
              HasSubstr("sync, replay, sync, replay, sync"));
}

TEST(Modes, OnceUploadsOnlyWhatIsReadAndWaitsOnce) {
  const std::string calls = calls_of(small_plan(TransferMode::once));
  EXPECT_THAT(calls, HasSubstr("sync, up 48, up 96, call, call, call, down 64, sync, up 48"));
  EXPECT_THAT(calls, Not(HasSubstr("up 64")));
}

TEST(Modes, AlwaysTransfersForEachCall) {
  const std::string calls = calls_of(small_plan(TransferMode::always));
  EXPECT_THAT(calls, HasSubstr("sync, up 48, up 96, call, down 64, sync, up 48"));
  EXPECT_THAT(calls, Not(HasSubstr("call, call")));
}

TEST(Modes, ResidentMovesNothingWhileTimed) {
  EXPECT_THAT(calls_of(small_plan(TransferMode::resident)),
              HasSubstr("sync, call, call, call, sync, call, call, call, sync"));
}

TEST(Modes, EachCallGetsAFreshResultAndOnlyOneCopyTravelsOnTheClock) {
  EXPECT_THAT(
      calls_of(small_plan(TransferMode::once, {{"beta", "1"}})),
      HasSubstr("sync, up 64, up 64, sync, up 48, up 96, up 64, call, call, call, down 64, sync"));
}

TEST(Modes, AColdSampleFlushesTheGpuCacheAndContainsAllItsCalls) {
  Plan plan = small_plan(TransferMode::always);
  plan.reuse = {2};
  plan.cold = true;
  EXPECT_THAT(calls_of(plan), HasSubstr("fill, sync, up 48, up 96, call, down 64, sync, up 48, up "
                                        "96, call, down 64, sync, fill"));
}

TEST(Modes, PaddingDoesNotTravel) {
  EXPECT_THAT(calls_of(small_plan(TransferMode::always, {{"lda", "100"}, {"ldc", "7"}})),
              HasSubstr("up 48, up 96, call, down 64"));
}

TEST(Modes, ADefectFailsTheOneSeriesThatHasIt) {
  for (const InjectedDefect defect : {InjectedDefect::wrong_element, InjectedDefect::nan,
                                      InjectedDefect::unwritten, InjectedDefect::tf32}) {
    for (const SeriesId defective_series : {1, 2, 3}) {
      // Each GPU series starts its check by filling the card's memory.
      get_fake_cuda().log.clear();
      get_fake_cuda().defect = [=] {
        return std::ranges::count(get_fake_cuda().log, "fill") == static_cast<int>(defective_series)
                   ? defect
                   : InjectedDefect::none;
      };
      breakeven::Run run(runner().prepare(
          {.precisions = {Precision::fp32},
           .sizes = parse_sizes("40"),
           .reuse = {2},
           .modes = {TransferMode::once, TransferMode::always, TransferMode::resident}}));
      RunControl run_control;
      runner().measure(run, nullptr, run_control, [&](const Event& event) {
        run.add(event);
        run_control.stop();
      });
      for (const SeriesId id : {0, 1, 2, 3}) {
        EXPECT_EQ(compute_point(run, id, 40).check,
                  id == defective_series ? VerificationStatus::failed : VerificationStatus::passed);
        EXPECT_EQ(compute_threshold(run, id).has_value(), id != 0 && id != defective_series);
      }
    }
  }
}

TEST(Modes, WhatDoesNotFitOnTheGpuIsSkippedBeforeAllocating) {
  get_fake_cuda().device_bytes = 100'000;
  const auto run =
      measured({.sizes = parse_sizes("20,70"), .modes = {TransferMode::once}, .cpu = false});
  EXPECT_EQ(compute_point(run, 0, 20).check, VerificationStatus::passed);
  EXPECT_THAT(run.skips(0).at(70).reason, HasSubstr("GPU memory"));
  EXPECT_LT(get_fake_cuda().largest_request, 100'000);
}

#ifdef BREAKEVEN_MANAGED_MEMORY

TEST(Unified, PassesItsChecksWithEveryOption) {
  for (Options options : list_edge_case_options()) {
    for (const char* migration : {"prefetch", "demand"}) {
      options["migration"] = migration;
      options["graph"] = options.contains("beta") ? "on" : "off";
      expect_all_passed(measured(make_edge_case_plan({TransferMode::unified}, options, "4,19")));
    }
  }
}

TEST(Unified, StartsOnTheHostAndPrefetchesInBothDirections) {
  EXPECT_THAT(calls_of(small_plan(TransferMode::unified)),
              HasSubstr("sync, to host 48, to host 96, sync, to card 64, sync, "
                        "to card 48, to card 96, call, call, call, to host 64, sync"));
}

TEST(Unified, OnDemandPrefetchesNothingWhileTimed) {
  EXPECT_THAT(calls_of(small_plan(TransferMode::unified, {{"migration", "demand"}})),
              HasSubstr("to host 48, to host 96, sync, to card 64, sync, call, call, call, sync"));
}

TEST(Unified, NeverAsksForMoreThanTheGpuHasFree) {
  // Each managed operand takes 2 MiB at size 50, and 4 MiB at size 520.
  get_fake_cuda().device_bytes = 10 << 20;
  const auto run = measured({.sizes = parse_sizes("50,520"),
                             .reuse = {1},
                             .modes = {TransferMode::unified, TransferMode::once},
                             .cpu = false});
  EXPECT_EQ(compute_point(run, 0, 50).check, VerificationStatus::passed);
  EXPECT_EQ(run.skips(0).at(520).cause, SkipCause::memory);
  // This would fit alone, but not beside the managed memory.
  EXPECT_EQ(run.skips(1).at(520).cause, SkipCause::memory);
}

TEST(Unified, OperandsShareNoMigrationBlock) {
  measured(small_plan(TransferMode::unified));
  EXPECT_EQ(get_fake_cuda().largest_request, 3 * (2 << 20));
}

TEST(Unified, ResidentPagesAreCountedOnce) {
  // 6 MiB at the first size, and 10 MiB at the second.
  get_fake_cuda().device_bytes = 12 << 20;
  const auto run = measured({.shapes = {"d,1,1"},
                             .sizes = parse_sizes("8,300000"),
                             .reuse = {1},
                             .modes = {TransferMode::unified},
                             .cpu = false});
  EXPECT_EQ(compute_point(run, 0, 300000).check, VerificationStatus::passed);
}

TEST(Unified, ItsHostMemoryIsGuarded) {
  // A copy of C for each call, in blocks of 2 MiB, adds up to 2 TB.
  get_fake_cuda().device_bytes = std::size_t{1} << 50;
  Plan plan = small_plan(TransferMode::unified, {{"beta", "1"}});
  plan.reuse = {1'000'000};
  EXPECT_THAT(measured(plan).skips(0).at(4).reason, HasSubstr("host memory"));
  EXPECT_EQ(get_fake_cuda().largest_request, 0);
}

TEST(Unified, AnErrorInItSkipsOnlyItsPoint) {
  get_fake_cuda().fault = {"cudaMemPrefetchAsync", cudaErrorInvalidDevice};
  const auto run =
      measured({.sizes = parse_sizes("4"), .modes = {TransferMode::unified, TransferMode::once}});
  EXPECT_EQ(run.end()->outcome, Outcome::complete);
  EXPECT_THAT(run.skips(1).at(4).reason, HasSubstr("prefetching"));
  EXPECT_EQ(compute_point(run, 2, 4).check, VerificationStatus::passed);
}

TEST(Unified, IsSkippedWhereTheSystemCannotShareManagedMemory) {
  get_fake_cuda().concurrent_managed_access = false;
  EXPECT_THAT(measured(small_plan(TransferMode::unified)).skips(0).at(4).reason,
              HasSubstr("cannot share managed memory"));
  EXPECT_EQ(get_fake_cuda().largest_request, 0);
}

#else

TEST(Unified, IsReportedAsUnavailable) {
  EXPECT_THAT(measured(small_plan(TransferMode::unified)).skips(0).at(4).reason,
              HasSubstr("leaves out managed memory"));
  EXPECT_EQ(get_fake_cuda().largest_request, 0);
}

#endif

TEST(Unified, IsNotInTheDefaultPlan) {
  const RunHeader header = runner().prepare({});
  ASSERT_EQ(header.series.size(), 3);
  for (const Series& series : header.series) EXPECT_NE(series.mode, TransferMode::unified);
}

/// The GEMM calls that a `pipelined` point makes; each takes 10 ms. `on_call` sees their number.
int count_pipelined_calls(double budget_seconds, RunControl& run_control,
                          const std::function<void(int)>& on_call) {
  int call_count = 0;
  get_fake_cuda().defect = [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    on_call(++call_count);
    return InjectedDefect::none;
  };
  const Plan plan{.sizes = parse_sizes("8"),
                  .modes = {TransferMode::pipelined},
                  .cpu = false,
                  .budget = budget_seconds};
  runner().measure(Run(runner().prepare(plan)), nullptr, run_control, [](const Event&) {});
  return call_count;
}

TEST(Pipelined, AutotuningStaysWithinTheBudget) {
  RunControl run_control;
  const int unlimited = count_pipelined_calls(100, run_control, [](int) {});
  // Three configurations, four rounds, against one iteration.
  EXPECT_LE(count_pipelined_calls(0.05, run_control, [](int) {}), unlimited - 8);
}

TEST(Pipelined, AutotuningEndsOnStop) {
  RunControl run_control;
  EXPECT_EQ(count_pipelined_calls(100, run_control,
                                  [&run_control](int call_count) {
                                    if (call_count == 2) run_control.stop();
                                  }),
            2);
}

}  // namespace
}  // namespace breakeven::test
