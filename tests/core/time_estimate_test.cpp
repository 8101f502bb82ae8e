#include <cmath>

#include "core/analysis/points.hpp"
#include "core/analysis/thresholds.hpp"
#include "core/io/run_file.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/simulated_machine.hpp"

namespace breakeven::test {
namespace {

/// One visit at size 100 for each of `cpu_samples`, against a GPU that takes 1 s.
Run make_run_with_passes(const std::vector<std::vector<double>>& cpu_samples,
                         double contention = 0) {
  Run run(make_pair_header(100));
  for (int pass = 0; const std::vector<double>& samples : cpu_samples) {
    run.add(Measurement{.size = 100,
                        .pass = pass++,
                        .readings = {{.series = 0, .samples = samples, .contention = contention},
                                     {.series = 1, .samples = std::vector(samples.size(), 1.0)}}});
  }
  return run;
}

TEST(TimeEstimate, IsTheMedianOfTheThreeFastestPasses) {
  const Point point =
      compute_point(make_run_with_passes({{1.5}, {1.0}, {1.4}, {1.2}, {1.1}}), 0, 100);
  EXPECT_DOUBLE_EQ(point.seconds, 1.1);
  EXPECT_DOUBLE_EQ(point.high, 1.5);
}

TEST(TimeEstimate, LeavesOutStallsEvenWhereTheyAreTheMajority) {
  const auto run = make_run_with_passes(std::vector(3, std::vector{0.5, 9.0, 0.5, 9.0, 9.0}));
  EXPECT_DOUBLE_EQ(compute_point(run, 0, 100).seconds, 0.5);
  EXPECT_EQ(compute_point(run, 0, 100).stall_count, 9);
  EXPECT_EQ(compute_threshold(run, 1)->verdict, Verdict::stay);
}

TEST(TimeEstimate, ContentionTurnsANarrowGpuWinIntoATie) {
  const std::vector samples(6, std::vector(5, 1.5));
  EXPECT_EQ(compute_threshold(make_run_with_passes(samples), 1)->verdict, Verdict::offload);
  const auto contended = parse_run(serialize_run(make_run_with_passes(samples, 0.5)));
  EXPECT_EQ(compute_threshold(contended, 1)->verdict, Verdict::undecided);
  EXPECT_DOUBLE_EQ(compute_point(contended, 0, 100).low, 0.75);
}

TEST(TimeEstimate, EverySpeedupIsTheRatioOfThePlottedPoints) {
  const auto run = read_run(BREAKEVEN_RECORDING);
  for (const Threshold& threshold : compute_thresholds(run)) {
    const double ratio = compute_point(run, threshold.baseline, threshold.top).seconds /
                         compute_point(run, threshold.candidate, threshold.top).seconds;
    ASSERT_NEAR(threshold.top_speedup / ratio, 1, 1e-12);
    if (threshold.verdict != Verdict::offload) continue;
    const auto [gpu, cpu] = find_deciding_points(run, threshold);
    ASSERT_LT(gpu.seconds, cpu.seconds);
  }
}

}  // namespace
}  // namespace breakeven::test
