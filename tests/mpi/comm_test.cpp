#include <format>
#include "core/analysis/points.hpp"

#include "core/io/json.hpp"
#include "tests/mpi/job_helpers.hpp"

namespace breakeven::test {
namespace {

constexpr const char* quick_comm = "breakeven comm --passes 0 ";

Names in_three_styles(const std::vector<std::string>& patterns, Names more = {}) {
  for (const std::string& pattern : patterns)
    more.insert({"masteronly" + pattern, "funnelled" + pattern, "multiple" + pattern});
  return more;
}

class WholeSuite : public ::testing::TestWithParam<int> {};

// 3 ints do not divide evenly among 2 threads, and 1500 ints exceed MPI's eager limit.
TEST_P(WholeSuite, PassesWithOneAndTwoThreads) {
  const JobResult job(crowded_mpirun(GetParam()) + quick_comm + "--threads 1,2 --sizes 3,1500");
  ASSERT_EQ(job.status, 0) << job.err;
  const auto run = job.run();
  EXPECT_EQ(benchmarks_that(VerificationStatus::passed, run),
            in_three_styles(
                {"pingpong", "pingping", "haloexchange", "multipingpong", "multipingping"},
                {"barrier", "reduce", "allreduce", "broadcast", "scatter", "gather", "alltoall"}));
  ASSERT_EQ(run.header().series.size(), 44);
  for (SeriesId id = 0; id < 44; ++id) {
    EXPECT_EQ(get_comm_benchmark(run.series(id)).ranks, GetParam());
    EXPECT_EQ(run.measurements(id).size(), run.series(id).problem.workload == "barrier" ? 1 : 2);
    for (const Point& point : compute_points(run, id)) {
      EXPECT_EQ(point.check, VerificationStatus::passed);
      EXPECT_GE(point.samples, 5);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Ranks, WholeSuite, ::testing::Values(2, 3, 4));

class OneBadRank : public ::testing::TestWithParam<std::tuple<std::string, int>> {};

TEST_P(OneBadRank, FailsEveryBenchmarkInWhichItReceives) {
  const auto [fault, rank] = GetParam();
  const JobResult job(crowded_mpirun(3) + with_fault(fault, rank) + quick_comm +
                      "--threads 2 --sizes 5 --pair 1,-1");
  EXPECT_EQ(job.status, 1);
  Names receiving = in_three_styles({"haloexchange"}, {"allreduce", "scatter", "alltoall"});
  if (rank == 0) receiving.insert({"reduce", "gather"});
  if (rank != 0) receiving.merge(in_three_styles({"pingpong", "pingping"}, {"broadcast"}));
  if (rank != 2) receiving.merge(in_three_styles({"multipingpong", "multipingping"}));
  EXPECT_EQ(benchmarks_that(VerificationStatus::failed, job.run()), receiving);
  EXPECT_THAT(job.out, HasSubstr(std::format("on rank {}, the sum is {}", rank,
                                             fault == "stale" ? "stale" : "wrong in 1 of")));
}

INSTANTIATE_TEST_SUITE_P(Payload, OneBadRank,
                         ::testing::Combine(::testing::Values(std::string("corrupt"), "stale"),
                                            ::testing::Values(0, 1, 2)));

TEST(Comm, OneWrongBitInOneRepetitionFailsOnlyItsPoint) {
  const JobResult job(crowded_mpirun(2) + with_fault("once", 1) + quick_comm +
                      "--pattern pingpong --style masteronly --sizes 1,2");
  EXPECT_EQ(job.status, 1);
  EXPECT_TRUE(job.run().has_failed(0, 1));
  EXPECT_EQ(compute_point(job.run(), 0, 2).check, VerificationStatus::passed);
}

TEST(Comm, MultiPairPatternsPairAcrossNodes) {
  const JobResult job(crowded_mpirun(4) + with_fault("two-nodes,corrupt", 3) + quick_comm +
                      "--pattern multipingping --style funnelled --sizes 1");
  EXPECT_THAT(job.out, HasSubstr("on rank 3, the data of rank 2 is wrong"));
  EXPECT_EQ(job.run().header().taken.machine.environment.at("MPI ranks"), "4 ranks on 2 nodes");
}

TEST(Comm, RunsAnEpccFileAndReportRepeatsItsJson) {
  const TemporaryDirectory directory;
  const std::string input =
      directory.write("in.txt", "3 # least\n13\n1.00\nMultiplePingPong\n0 -1\nbarrier\nalltoall\n");
  const JobResult job(crowded_mpirun(3) + "breakeven comm --threads 2 --passes 1 --json " + input,
                      directory);
  ASSERT_EQ(job.status, 0) << job.err;
  const Json report = parse_json(job.out);
  EXPECT_EQ(parse_json(shell("breakeven report --json " + directory / "run.jsonl").out), report);

  ASSERT_EQ(report["points"].size(), 7);
  const Json& point = report["points"][2];
  EXPECT_EQ(point["workload"], "pingpong");
  EXPECT_EQ(point["precision"], "int32");
  EXPECT_EQ(point["options"],
            Json({{"ranks", "3"}, {"style", "multiple"}, {"threads", "2"}, {"to", "2"}}));
  EXPECT_EQ(point["size"], 12);
  EXPECT_EQ(point["bytes"], 12 * 2 * 4);
  EXPECT_NEAR(point["gbs"].get<double>() * point["seconds"].get<double>() * 1e9, 2 * 96, 1e-6);
  EXPECT_EQ(report["points"][6]["bytes"], 12 * 2 * 2 * 4);
  EXPECT_EQ(job.text.find(shell("hostname | tr -d '\\n'").out + '"'), std::string::npos);
}

/// Copies the executable into `directory` with only the plugins `mpi` and `cuda`, and returns its
/// path.
std::string command_with(const TemporaryDirectory& directory, const std::string& mpi,
                         const std::string& cuda) {
  namespace fs = std::filesystem;
  const fs::path build = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  fs::create_directories(directory / "bin");
  fs::create_directories(directory / "lib/breakeven");
  fs::copy(build / "bin/breakeven", directory / "bin");
  if (!mpi.empty()) fs::create_symlink(build / mpi, directory / mpi);
  if (!cuda.empty()) fs::create_symlink(cuda, directory / "lib/breakeven/libbreakeven-cuda.so");
  return directory / "bin/breakeven";
}

TEST(Comm, GpuStylesPassAndFailOnAFakeGpu) {
  const TemporaryDirectory directory;
  const std::string comm =
      command_with(directory, "lib/breakeven/libbreakeven-mpi.so", BREAKEVEN_HOST_GPU) +
      " comm --passes 0 --threads 2 --sizes 1500 --style gpu-staged";
  const Names staged{"gpu-stagedpingpong", "gpu-stagedhaloexchange", "gpu-stagedallreduce"};
  Names both{"gpu-directpingpong", "gpu-directhaloexchange", "gpu-directallreduce"};
  both.insert(staged.begin(), staged.end());

  const JobResult sound(crowded_mpirun(3) + with_fault("gpu-aware") + comm + " --gpu");
  EXPECT_EQ(benchmarks_that(VerificationStatus::passed, sound.run()), both);
  EXPECT_EQ(sound.status, 0) << sound.err;
  const JobResult stale(crowded_mpirun(2) + with_fault("gpu-aware,stale", 1) + comm + " --gpu");
  EXPECT_EQ(benchmarks_that(VerificationStatus::failed, stale.run()), both);
  const JobResult unaware(crowded_mpirun(2) + with_fault("none") + comm + ",gpu-direct");
  EXPECT_EQ(benchmarks_that(VerificationStatus::passed, unaware.run()), staged);
  EXPECT_EQ(unaware.status, 1);
  EXPECT_THAT(unaware.err, HasSubstr("cannot take GPU buffers"));
}

TEST(Comm, WithoutMpiOnlyJobsAreRefused) {
  const TemporaryDirectory directory;
  const std::string command = command_with(directory, "", "");
  for (const char* job : {" comm", " survey"}) {
    const ProcessResult refused = shell(command + job);
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err, HasSubstr("no MPI module"));
  }
  EXPECT_EQ(shell(command + " run --sizes 8").status, 0);
  EXPECT_EQ(shell("ldd " + command + " | grep -E 'libmpi|libgomp'").out, "");
}

}  // namespace
}  // namespace breakeven::test
