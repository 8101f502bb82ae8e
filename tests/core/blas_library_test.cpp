#include "core/host/host_info.hpp"
#include "core/io/json.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/process.hpp"

namespace breakeven::test {
namespace {

TEST(OtherBlas, BlisRunsEachCountOfThreadsWithColdCaches) {
  const ProcessResult finished = shell(
      "breakeven run --blas blis --no-gpu --workload gemm,gemv --sizes 48 --threads 1,2 --cold "
      "--reuse 3 --set beta=1 --json");
  ASSERT_EQ(finished.status, 0) << finished.err;
  const Json run = parse_json(finished.out);
  ASSERT_EQ(run["points"].size(), 4);
  EXPECT_EQ(run["points"][1]["threads"], 2);
  for (const Json& point : run["points"]) {
    EXPECT_EQ(point["library"], "BLIS");
    EXPECT_EQ(point["cache"], "cold");
    EXPECT_EQ(point["check"], "passed");
  }
}

TEST(OtherBlas, ARoutineThatIsLackingIsSkippedWithTheReason) {
  const ProcessResult finished = shell("breakeven run --blas " BREAKEVEN_PARTIAL_BLAS
                                       " --no-gpu --workload gemm,gemv --sizes 8 --json");
  EXPECT_EQ(finished.status, 0);
  const Json run = parse_json(finished.out);
  EXPECT_EQ(run["points"].size(), 1);
  EXPECT_EQ(run["skipped"][0]["reason"], "libpartial-blas.so has no cblas_dgemv");
}

TEST(OtherBlas, AWrongResultOnTheCpuFailsTheRun) {
  const ProcessResult finished = shell(
      "BREAKEVEN_WRONG_BLAS=1 breakeven run --blas " BREAKEVEN_PARTIAL_BLAS " --no-gpu --sizes 30");
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.out, HasSubstr("FAILED DGEMM d,d,d, CPU at size 30: row 15"));
}

TEST(OtherBlas, ALibraryWithoutCblasIsRefused) {
  const ProcessResult finished = shell("breakeven run --blas libm.so.6");
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr("not a CBLAS library"));
}

TEST(OtherBlas, WorkloadsWithTheirOwnThreadsUseAllCoresOfAnUnknownLibrary) {
  const std::string command = "breakeven run --blas " BREAKEVEN_PARTIAL_BLAS
                              " --no-gpu --workload csrmv,gemm-batched --sizes 8 --json";
  for (const auto& [flags, expected] :
       {std::pair{"", describe_host().cpu.usable_cores}, {" --threads 2", 2}}) {
    const Json points = parse_json(shell(command + flags).out)["points"];
    ASSERT_EQ(points.size(), 2);
    for (const Json& point : points) EXPECT_EQ(point["threads"], expected);
  }
}

TEST(OtherBlas, AThreadedOpenBlasIsPreferredToASerialOne) {
  const TemporaryDirectory directory;
  const ProcessResult finished = shell_in(
      directory,
      "ln -s " BREAKEVEN_PARTIAL_BLAS
      " libopenblas.so.0 && ln -s $(cc -print-file-name=libopenblas.so.0) libopenblasp.so.0 && "
      "LD_LIBRARY_PATH=$PWD breakeven info --json");
  EXPECT_EQ(parse_json(finished.out)["blas"]["library"], "OpenBLAS") << finished.err;
}

TEST(OtherBlas, TheWarmUpReachesOrder1024BeforeTheFirstPoint) {
  EXPECT_THAT(shell("BREAKEVEN_TRACE_BLAS=1 breakeven run --blas " BREAKEVEN_PARTIAL_BLAS
                    " --no-gpu --sizes 8")
                  .err,
              testing::StartsWith("384 1024 8 "));
}

TEST(OtherBlas, ThreadsThatExceedTheAddressSpaceLimitAreSkipped) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer needs more address space than the limit";
#endif
  const ProcessResult finished = shell(
      "ulimit -v 2000000; timeout -s KILL 60 breakeven run --no-gpu --sizes 8,256 --threads 1,16 "
      "--json");
  ASSERT_EQ(finished.status, 0) << finished.err;
  const Json run = parse_json(finished.out);
  EXPECT_EQ(run["points"].size(), 2);
  EXPECT_THAT(run["skipped"][0]["reason"].get<std::string>(), HasSubstr("ulimit -v"));
}

}  // namespace
}  // namespace breakeven::test
