#include "tests/mpi/job_helpers.hpp"

namespace breakeven::test {
namespace {

/// The faulty rank dies or hangs at the first message of 64 ints.
constexpr const char* failing_comm_command =
    "breakeven comm --pattern pingpong --threads 1 --sizes 1,2,64 --passes 0";

void expect_small_points_kept(const JobResult& job) {
  EXPECT_NE(job.status, 0);
  EXPECT_NE(job.status, 124) << "it hung";
  const auto run = job.run();
  for (SeriesId id = 0; id < 3; ++id) EXPECT_EQ(run.measurements(id).size(), 2);
}

TEST(Breakdown, BadInputIsNamedOnceAndEveryRankEnds) {
  const TemporaryDirectory directory;
  const std::string kept = directory.write("kept.jsonl", "precious");
  const auto expect_refused = [](int ranks, const std::string& flags, const std::string& message) {
    const ProcessResult job = shell(crowded_mpirun(ranks) + "breakeven " + flags);
    EXPECT_EQ(job.status, 2) << flags;
    EXPECT_THAT(job.err, HasSubstr(message));
    EXPECT_EQ(job.err.find(message), job.err.rfind(message));
  };
  expect_refused(1, "comm", "needs at least 2 ranks");
  expect_refused(2, "comm " + directory.write("bad.txt", "1\n8\n1.0\npingpang\n"),
                 "bad.txt: line 4");
  expect_refused(2, "survey --sizes 8 --no-gpu --output " + kept, "kept.jsonl");
  EXPECT_EQ(read_text(kept), "precious");
}

TEST(Breakdown, MissingThreadSupportCostsOnlyWhatNeedsIt) {
  const std::string comm = "breakeven comm --pattern pingping --sizes 1 --passes 0 --threads 1,2";
  const JobResult funnelled(crowded_mpirun(2) + with_fault("funnelled") + comm);
  EXPECT_EQ(funnelled.status, 1);
  EXPECT_THAT(funnelled.err, HasSubstr("lacks MPI_THREAD_MULTIPLE"));
  EXPECT_EQ(benchmarks_that(VerificationStatus::passed, funnelled.run()),
            (Names{"masteronlypingping", "funnelledpingping"}));

  const JobResult single(crowded_mpirun(2) + with_fault("single") + comm + " --style funnelled");
  EXPECT_THAT(single.err, HasSubstr("lacks MPI_THREAD_FUNNELED"));
  EXPECT_EQ(single.run().measurements(0).size(), 1);
  EXPECT_EQ(single.run().measurements(1).size(), 0);
}

TEST(Breakdown, ARankThatDiesEndsTheRunWithItsPoints) {
  const JobResult job(crowded_mpirun(2) + "--mca odls_base_sigkill_timeout 2 " +
                      with_fault("die", 1) + failing_comm_command);
  expect_small_points_kept(job);
  EXPECT_THAT(job.err, HasSubstr("pingpong at size 64: a rank has died"));
  EXPECT_EQ(job.run().end().value().outcome, Outcome::failed);
}

TEST(Breakdown, TheFileOutlivesRankZero) {
  expect_small_points_kept(
      JobResult(crowded_mpirun(2) + with_fault("die", 0) + failing_comm_command));
}

// Simulates a launcher that leaves the other ranks running after one has died.
TEST(Breakdown, ARankThatFallsSilentIsGivenUp) {
  const JobResult job(crowded_mpirun(2) + with_fault("hang", 1) + failing_comm_command +
                      " --patience 3");
  expect_small_points_kept(job);
  EXPECT_THAT(job.err, HasSubstr("no answer for 3 s during masteronlypingpong at size 64"));
  EXPECT_THAT(job.out, HasSubstr("pingpong between ranks 0 and 1"));
}

TEST(Breakdown, ASurveyNamesTheRankThatFellSilent) {
  const JobResult job(crowded_mpirun(2) + with_fault("hang", 1) +
                      "breakeven survey --sizes 16 --threads 1 --no-gpu --patience 3");
  EXPECT_EQ(job.status, 1);
  EXPECT_THAT(job.err, HasSubstr("node0 (rank 1) gave no answer for 3 s"));
  EXPECT_EQ(job.run().measurements(1).size(), 1);
}

}  // namespace
}  // namespace breakeven::test
