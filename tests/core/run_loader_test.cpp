#include <format>

#include "core/io/gpu_blob/format.hpp"
#include "core/io/run_file.hpp"
#include "core/io/run_loader.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/process.hpp"

namespace breakeven::test {
namespace {

TEST(OpenRuns, PairsJobsWithEqualIterationCounts) {
  const TemporaryDirectory directory;
  const auto write_job = [&](const char* device, int iterations) {
    const std::string name = std::format("{}-{}", device, iterations);
    directory.write(name + "/a.csv",
                    std::format("{}{},dgemm,1000,1000,1000,1,{},{},2.001\n", gpu_blob::heading,
                                device, iterations, iterations));
    return directory / name;
  };
  const std::vector<std::filesystem::path> paths{
      write_job("cpu", 32), write_job("gpu_offloadAlways", 1), write_job("gpu_offloadAlways", 32)};
  const auto runs = open_runs(paths);
  ASSERT_EQ(runs.size(), 2);
  EXPECT_EQ(runs[0].header().series.size(), 2);
  EXPECT_THAT(runs[0].header().plan.reuse, ElementsAre(32));
}

TEST(OpenRuns, LeavesOutATruncatedLastRowWithANote) {
  const auto run = open_run(BREAKEVEN_TEST_DATA "/gpu-blob-truncated.csv");
  EXPECT_THAT(run.notes(), ElementsAre(HasSubstr("last row is cut short")));
  EXPECT_TRUE(run.measurements(1).contains(384));
  EXPECT_FALSE(run.measurements(2).contains(384));
}

TEST(OpenRuns, LeavesOutAnUnsupportedKernelWithANote) {
  const TemporaryDirectory directory;
  const std::string sparse =
      directory.write("sparse.csv", std::string(gpu_blob::heading) +
                                        "cpu,dspmv,200,200,0,312.5,10,0.00001,4.451\n");
  EXPECT_THAT(get_input_error_message([&] { open_run(sparse); }), HasSubstr("'dspmv'"));
  directory.write("dense.csv", read_text(BREAKEVEN_TEST_DATA "/coarse-step.csv"));
  const auto run = open_run(directory / "");
  EXPECT_EQ(run.header().series.size(), 4);
  EXPECT_THAT(run.notes(), ElementsAre(HasSubstr("sparse.csv: the kernel 'dspmv'")));
}

TEST(OpenRuns, NamesTheLineWhereASecondRunStarts) {
  const std::string text = read_text(BREAKEVEN_TEST_DATA "/cpu-gemv.jsonl");
  EXPECT_THAT(get_input_error_message([&] { parse_run(text + text); }),
              HasSubstr("line 6: a second run starts here"));
}

}  // namespace
}  // namespace breakeven::test
