#include <cuda_runtime_api.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <format>
#include <thread>

#include "core/analysis/points.hpp"
#include "core/io/run_file.hpp"
#include "tests/cuda/fake_cuda/fake_cuda.hpp"
#include "tests/support/hardware_runs.hpp"
#include "tests/support/process.hpp"

namespace breakeven::test {
namespace {

using ::testing::HasSubstr;
using namespace std::chrono_literals;

/// The command, with the stand-in in place of CUDA.
ProcessResult run_with_fault(std::string_view fault, std::string_view flags) {
  return shell(
      std::format("ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD='{}' "
                  "BREAKEVEN_FAKE_CUDA_FAULT='{}' breakeven run {}",
                  BREAKEVEN_FAKE_CUDA, fault, flags));
}

TEST(Faults, AMissingDriverIsNamed) {
  get_fake_cuda().fault = {"cudaGetDeviceCount", cudaErrorInsufficientDriver};
  get_fake_cuda().driver_version = 0;
  EXPECT_THAT(runner().machine().no_gpu, HasSubstr("no NVIDIA driver"));
  EXPECT_EQ(measured({.sizes = parse_sizes("8")}).header().series.size(), 1);
}

TEST(Faults, AnOldDriverIsNamedWithItsVersion) {
  get_fake_cuda().fault = {"cudaGetDeviceCount", cudaErrorInsufficientDriver};
  get_fake_cuda().driver_version = 11080;
  EXPECT_THAT(runner().machine().no_gpu,
              ::testing::AllOf(HasSubstr("CUDA 11.8"), HasSubstr("update the driver")));
}

TEST(Faults, ABusyGpuLeavesTheCpuUnlessTheGpuWasDemanded) {
  const ProcessResult content = run_with_fault("cudaSetDevice 46 0", "--sizes 8");
  EXPECT_EQ(content.status, 0);
  EXPECT_THAT(content.err, HasSubstr("another process has the GPU"));
  EXPECT_THAT(content.out, HasSubstr("8x8x8"));
  for (const char* demand : {"--modes once", "--device 0", "--no-cpu"}) {
    EXPECT_EQ(run_with_fault("cudaSetDevice 46 0", demand).status, 1) << demand;
  }
}

TEST(Faults, ADeviceThatDoesNotExistIsNamed) {
  const ProcessResult run = run_with_fault("", "--device 3");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("no device 3"));
}

TEST(Faults, MemoryThatRunsOutAfterAllSkipsOnlyThatPoint) {
  for (const char* function : {"cudaMalloc", "cudaHostRegister"}) {
    get_fake_cuda().fault = {function, cudaErrorMemoryAllocation, 0};
    const auto run =
        measured({.sizes = parse_sizes("8,16"), .modes = {TransferMode::always}, .cpu = false});
    EXPECT_THAT(run.skips(0).at(8).reason, HasSubstr("close other programs"));
    EXPECT_EQ(compute_point(run, 0, 16).check, VerificationStatus::passed);
    EXPECT_EQ(run.end()->outcome, Outcome::complete);
  }
}

TEST(Faults, AStickyErrorEndsTheRunAndKeepsItsPoints) {
  const TemporaryDirectory directory;
  const ProcessResult run = run_with_fault("cudaStreamSynchronize 700 150",
                                           "--sizes 1..32 --output " + directory / "run.jsonl");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("only a new process"));
  const auto kept = read_run(directory / "run.jsonl");
  EXPECT_EQ(kept.end()->outcome, Outcome::failed);
  EXPECT_TRUE(kept.end()->gpu_lost);
  EXPECT_GE(all_points(kept).size(), 3);
  EXPECT_EQ(run_with_fault("", "--resume " + directory / "run.jsonl").status, 0);
  EXPECT_EQ(read_run(directory / "run.jsonl").end()->outcome, Outcome::complete);
}

/// The card's state at a point whose first call takes so long.
GpuState state_after(std::chrono::milliseconds work) {
  std::this_thread::sleep_for(30ms);
  get_fake_cuda().defect = [work]() mutable {
    std::this_thread::sleep_for(std::exchange(work, 0ms));
    return InjectedDefect::none;
  };
  const Plan plan{.sizes = parse_sizes("8"), .modes = {TransferMode::once}, .cpu = false};
  return compute_point(measured(plan), 0, 8).gpu_state.value();
}

TEST(Faults, ClocksAreRecordedAndAThrottledOrSharedGpuIsFlagged) {
  EXPECT_EQ(runner().machine().gpu->driver_release, "1.2.3");
  get_fake_cuda().core_mhz = 1500;
  get_fake_cuda().throttle_reasons = 0x1;  // Idle, which slows nothing.
  EXPECT_EQ(state_after(0ms), (GpuState{1500, 1002, false, false}));
  get_fake_cuda().throttle_reasons = 0x20;
  get_fake_cuda().compute_process_ids = {0, 999'999'999};
  EXPECT_EQ(state_after(0ms), (GpuState{1500, 1002, true, true}));
}

TEST(Faults, OnlyALimitThatSlowsThePointIsFlagged) {
  get_fake_cuda().throttle_reasons = 0x4;
  get_fake_cuda().core_mhz = 1965;
  EXPECT_FALSE(state_after(150ms).throttled);
  get_fake_cuda().core_mhz = 1560;
  EXPECT_TRUE(state_after(150ms).throttled);
  // A brief point sees the power cap of the work before it. A busy machine can stretch one.
  EXPECT_FALSE(state_after(0ms).throttled && state_after(0ms).throttled &&
               state_after(0ms).throttled);
  get_fake_cuda().core_mhz = 1980;
  get_fake_cuda().throttle_reasons = 0x80;
  EXPECT_TRUE(state_after(0ms).throttled);
}

TEST(Faults, ErrorsOfTheSetUpComeWithTheirRemedies) {
  for (const auto& [fault, remedy] : {std::pair{"cudaGetDeviceCount 803 0", "reboot"},
                                      {"cudaStreamSynchronize 810 0", "only a new process"}}) {
    EXPECT_THAT(run_with_fault(fault, "--sizes 8 --modes once").err, HasSubstr(remedy));
  }
}

TEST(Faults, AFailedCublasCallIsNamed) {
  const ProcessResult run = run_with_fault("cublas 13 0", "--sizes 8");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("CUBLAS_STATUS_EXECUTION_FAILED while running GEMM"));
}

TEST(Faults, AKernelThatCannotRunSkipsItsPointWithTheRemedy) {
  for (const char* fault : {"cudaStreamSynchronize 209 0", "cudaStreamSynchronize 222 0"}) {
    const ProcessResult finished = run_with_fault(fault, "--sizes 8,16 --modes once");
    EXPECT_EQ(finished.status, 0) << finished.err;
    EXPECT_THAT(finished.out,
                testing::AllOf(HasSubstr("CMAKE_CUDA_ARCHITECTURES"), HasSubstr("16x16x16")));
  }
}

TEST(Faults, AFailureToPinMemorySkipsOnlyTheSeriesThatNeedIt) {
  get_fake_cuda().can_pin_memory = false;
  const auto run = measured(
      {.sizes = parse_sizes("8"), .modes = {TransferMode::always, TransferMode::resident}});
  EXPECT_EQ(compute_point(run, 0, 8).check, VerificationStatus::passed);
  EXPECT_THAT(run.skips(1).at(8).reason, HasSubstr("pinning host memory"));
  EXPECT_EQ(compute_point(run, 2, 8).check, VerificationStatus::passed);
}

TEST(GpuState, TheParentsContextIsNotSharing) {
  get_fake_cuda().compute_process_ids = {static_cast<unsigned>(getpid()),
                                         static_cast<unsigned>(getppid())};
  EXPECT_FALSE(state_after(0ms).shared);
}

TEST(GpuState, AGraphicsProcessCountsWhileItRenders) {
  get_fake_cuda().graphics_process_ids = {999'999'999};
  get_fake_cuda().graphics_percent = 2;
  EXPECT_FALSE(state_after(0ms).shared);
  get_fake_cuda().graphics_percent = 60;
  EXPECT_TRUE(state_after(0ms).shared);
}

TEST(GpuState, ThrottlingInALaterPassIsFlagged) {
  breakeven::Run run(
      runner().prepare({.sizes = parse_sizes("2,8"), .modes = {TransferMode::once}}));
  // The GPU loses at size 2 and wins at size 8, so that both are measured again.
  run.add(
      Measurement{.size = 2, .readings = {{0, std::vector(5, 1e-9)}, {1, std::vector(5, 1e-3)}}});
  run.add(Measurement{
      .size = 8,
      .readings = {{0, std::vector(5, 1.0)},
                   {.series = 1, .samples = std::vector(5, 1e-3), .gpu_state = GpuState{}}}});
  get_fake_cuda().throttle_reasons = 0x80;
  RunControl run_control;
  runner().measure(run, nullptr, run_control, [&run](const Event& event) { run.add(event); });
  EXPECT_TRUE(compute_point(run, 1, 8).gpu_state.value().throttled);
}

}  // namespace
}  // namespace breakeven::test
