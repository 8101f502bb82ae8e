#include <cublas_v2.h>
#include <cuda_runtime.h>

#include "core/analysis/points.hpp"
#include "core/workloads/random_inputs.hpp"
#include "core/workloads/workload.hpp"
#include "tests/cuda/hardware/gpu_fixture.hpp"
#include "tests/cuda/mode_plans.hpp"
#include "tests/support/process.hpp"

namespace breakeven::test {
namespace {

struct RunnerTeardown final : ::testing::Environment {
  void TearDown() override { close_runner(); }
};
const auto* const runner_teardown = ::testing::AddGlobalTestEnvironment(new RunnerTeardown);

/// What the check says of a square SGEMM that cuBLAS computed in this math mode.
std::optional<std::string> fault_in_math_mode(cublasMath_t math, int n) {
  const std::size_t count = static_cast<std::size_t>(n) * n;
  std::vector<float> host(3 * count);
  const std::span bytes = std::as_writable_bytes(std::span(host));
  fill_random(bytes, Precision::fp32, 1);
  float* gpu_state = nullptr;
  cublasHandle_t blas = nullptr;
  const float one = 1;
  const float zero = 0;
  EXPECT_EQ(cudaMalloc(&gpu_state, bytes.size()), cudaSuccess);
  EXPECT_EQ(cublasCreate(&blas), CUBLAS_STATUS_SUCCESS);
  EXPECT_EQ(cublasSetMathMode(blas, math), CUBLAS_STATUS_SUCCESS);
  EXPECT_EQ(cudaMemcpy(gpu_state, bytes.data(), bytes.size(), cudaMemcpyHostToDevice), cudaSuccess);
  EXPECT_EQ(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, gpu_state, n,
                        gpu_state + count, n, &zero, gpu_state + 2 * count, n),
            CUBLAS_STATUS_SUCCESS);
  EXPECT_EQ(cudaMemcpy(bytes.data(), gpu_state, bytes.size(), cudaMemcpyDeviceToHost), cudaSuccess);
  cublasDestroy(blas);
  cudaFree(gpu_state);

  const Problem problem{"gemm", Precision::fp32, Shape("d,d,d")};
  const std::array operands{bytes.data(), &bytes[count * sizeof(float)],
                            &bytes[2 * count * sizeof(float)]};
  return find_workload("gemm").verifier({problem, n}, operands, 1)(operands).fault;
}

TEST_F(RealGpu, EveryModeAndOptionPassesItsCheck) {
  for (const Options& options : list_edge_case_options()) {
    expect_all_passed(measured(make_edge_case_plan(
        {TransferMode::once, TransferMode::always, TransferMode::resident}, options, "1,33,700")));
  }
}

TEST_F(RealGpu, TheQuickerModesPassWithAndWithoutAGraph) {
  for (Options options : list_edge_case_options()) {
    expect_all_passed(measured(make_edge_case_plan(
        {TransferMode::pipelined, TransferMode::zero_copy}, options, "33,700")));
    options["graph"] = "on";
    expect_all_passed(measured(
        make_edge_case_plan({TransferMode::once, TransferMode::always, TransferMode::resident,
                             TransferMode::pipelined, TransferMode::zero_copy},
                            options, "33")));
  }
}

TEST_F(RealGpu, PipelinedPassesWithLittleMemory) {
  for (const Options& options : list_edge_case_options()) {
    Plan plan = make_edge_case_plan({TransferMode::pipelined}, options, "701");
    plan.device_memory = 500'000;
    expect_all_passed(measured(plan));
  }
}

TEST_F(RealGpu, ColumnsMoreThanTwoGibibytesApartTravel) {
  if (runner().machine().gpu->memory_bytes < std::int64_t{8} << 30)
    GTEST_SKIP() << "it needs 4 GiB";
  expect_all_passed(measured({.workloads = {"gemv"},
                              .shapes = {"d,2"},
                              .sizes = parse_sizes("64"),
                              .modes = {TransferMode::always},
                              .options = {{"lda", "268435520"}},
                              .cpu = false}));
}

TEST_F(RealGpu, ColdSeriesPassAndCarryTheGpusClocks) {
  Plan plan = make_edge_case_plan(
      {TransferMode::once, TransferMode::always, TransferMode::resident}, {{"beta", "1"}}, "200");
  plan.cold = true;
  const auto run = measured(plan);
  expect_all_passed(run);
  EXPECT_GT(compute_point(run, 0, 200).gpu_state.value().core_mhz, 0);
}

TEST_F(RealGpu, Tf32InPlaceOfFp32FailsTheCheck) {
  if (std::stod(runner().machine().gpu->capability) < 8) GTEST_SKIP() << "this card has no TF32";
  for (const int n : {256, 1024, 4096}) {
    EXPECT_EQ(fault_in_math_mode(CUBLAS_DEFAULT_MATH, n), std::nullopt);
    EXPECT_NE(fault_in_math_mode(CUBLAS_TF32_TENSOR_OP_MATH, n), std::nullopt);
  }
}

TEST_F(RealGpu, TheEnvironmentCannotTurnFp32IntoTf32) {
  const ProcessResult run = shell(
      "NVIDIA_TF32_OVERRIDE=1 breakeven run --precision fp32 --sizes 1024 --modes resident "
      "--no-cpu");
  EXPECT_EQ(run.status, 0) << run.out << run.err;
}

TEST_F(RealGpu, ASizeThatCannotFitIsSkippedAndTheRestMeasured) {
  const auto run =
      measured({.sizes = parse_sizes("64,400000"), .modes = {TransferMode::once}, .cpu = false});
  EXPECT_EQ(compute_point(run, 0, 64).check, VerificationStatus::passed);
  EXPECT_EQ(run.skips(0).at(400000).cause, SkipCause::memory);
}

}  // namespace
}  // namespace breakeven::test
