#include <format>
#include "core/analysis/outliers.hpp"

#include "core/io/json.hpp"
#include "tests/mpi/job_helpers.hpp"

namespace breakeven::test {
namespace {

constexpr const char* small_survey =
    "OPENBLAS_NUM_THREADS=1 breakeven survey --sizes 96 --no-gpu --passes 7";

TEST(Survey, NamesNoneOfFourRanksThatAreAlikeAndHasThemTakeTurns) {
  const JobResult job(crowded_mpirun(4) + with_fault("none") + small_survey);
  ASSERT_EQ(job.status, 0) << job.err;
  EXPECT_THAT(job.out, HasSubstr("Slower than the rest beyond noise: none of 4 ranks"));
  const auto run = job.run();
  std::size_t measurements = 0;
  for (const Event& event : run.events()) {
    const auto* measurement = std::get_if<Measurement>(&event);
    if (measurement == nullptr) continue;
    EXPECT_EQ(measurement->pass, measurements / 4);
    EXPECT_EQ(get_device_location(run.series(measurement->readings.at(0).series)).rank,
              measurements++ % 4);
    EXPECT_EQ(measurement->readings[0].check, VerificationStatus::passed);
  }
  EXPECT_EQ(measurements, 28);
}

TEST(Survey, NamesTheRankWithASlowLibraryAndSaysHowItDiffers) {
  const TemporaryDirectory directory;
  const std::string rank = with_fault("two-nodes") + small_survey;
  const ProcessResult job =
      shell(std::format("{} -np 3 {} --json --output {} : -np 1 {} --blas " BREAKEVEN_PARTIAL_BLAS,
                        crowded_mpirun(), rank, directory / "run.jsonl", rank));
  ASSERT_EQ(job.status, 0) << job.err;
  const Json outliers = parse_json(job.out)["outliers"];
  ASSERT_EQ(outliers.size(), 1);
  EXPECT_EQ(outliers[0]["node"], "node1");
  EXPECT_EQ(outliers[0]["rank"], 3);
  EXPECT_GT(outliers[0]["slowdown"], 2);
  const std::string report = shell("breakeven report " + directory / "run.jsonl").out;
  EXPECT_THAT(report, HasSubstr("1 of 4 ranks.\n  node1 (rank 3) takes"));
  EXPECT_THAT(report, ::testing::ContainsRegex("BLAS is '.*partial.*' on node1 \\(rank 3\\)"));
  EXPECT_EQ(shell("breakeven run --resume " + directory / "run.jsonl").status, 2);
}

TEST(Survey, CarriesOnWithoutARankThatCannotMeasure) {
  const std::string plain = with_fault("none") + "breakeven survey --sizes 16 --no-gpu --passes 3";
  const ProcessResult job =
      shell(std::format("{} -np 2 {} : -np 1 {} --blas absent.so", crowded_mpirun(), plain, plain));
  EXPECT_EQ(job.status, 1);
  EXPECT_THAT(job.err, HasSubstr("node0 (rank 2) cannot be measured"));
  EXPECT_THAT(job.out, HasSubstr("of 2 ranks"));
}

TEST(Survey, FailsUnderALauncherThatTheMpiLibraryDoesNotKnow) {
  for (const char* command : {"survey --no-gpu --sizes 8", "comm --sizes 1"}) {
    const ProcessResult finished = shell(std::string("PMI_SIZE=2 breakeven ") + command);
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.err, testing::HasSubstr("started 2 ranks, but MPI sees 1"));
    EXPECT_EQ(finished.out, "");
  }
}

}  // namespace
}  // namespace breakeven::test
