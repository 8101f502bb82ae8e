#include "core/measure/engine.hpp"

#include <set>
#include <thread>

#include "core/analysis/points.hpp"
#include "core/analysis/thresholds.hpp"
#include "core/io/run_file.hpp"
#include "core/measure/recorded_instance.hpp"
#include "core/planning/size_grid.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/hardware_runs.hpp"
#include "tests/support/simulated_machine.hpp"

namespace breakeven::test {
namespace {

SimulatedMachine noisy_machine(double crossing = 100) {
  return {plain_cpu, gpu_crossing_at(crossing), {.noise = 0.05}};
}

/// Goes on with `run` until it holds `measurements` visits, or to its end.
void continue_run(Run& run, BenchmarkTarget& target, int measurements = -1,
                  const std::optional<RefinementRange>& refinement_range = std::nullopt) {
  RunControl run_control;
  run_engine(
      run, target, run_control,
      [&](const Event& event) {
        run.add(event);
        if (std::holds_alternative<Measurement>(event) && --measurements == 0) run_control.stop();
      },
      refinement_range);
}

std::vector<std::int64_t> sizes_of(const Run& run, SeriesId id) {
  std::vector<std::int64_t> sizes;
  for (const auto& [size, indices] : run.measurements(id)) sizes.push_back(size);
  return sizes;
}

TEST(Engine, FindsAnExactCrossingAndCoversTheGrid) {
  SimulatedMachine machine(plain_cpu, gpu_crossing_at(57.5));
  const auto run = run_on(machine, make_pair_header(1000));
  EXPECT_EQ(compute_threshold(run, 1)->size, 58);
  EXPECT_THAT(sizes_of(run, 0),
              ::testing::IsSupersetOf(compute_size_grid(Shape("d,d,d"), run.header().plan.sizes)));
  for (const Point& point : compute_points(run, 1))
    EXPECT_TRUE(point.samples >= 5 && point.check == VerificationStatus::passed);
}

TEST(Engine, SketchesTheWholeRangeFirst) {
  SimulatedMachine machine = noisy_machine();
  breakeven::Run run(make_pair_header(512));
  continue_run(run, machine, 7);
  EXPECT_EQ(sizes_of(run, 0).back(), 512);
  EXPECT_EQ(run.end()->outcome, Outcome::interrupted);
}

TEST(Engine, RemeasuresACrossoverInSeparatedPasses) {
  SimulatedMachine machine = noisy_machine();
  RunHeader header = make_pair_header(512);
  header.plan.passes = 1;
  const auto run = run_on(machine, header);
  const auto& indices = run.measurements(1).lower_bound(compute_threshold(run, 1)->size)->second;
  std::set<int> passes;
  for (const std::size_t index : indices) passes.insert(run.measurement(index).pass);
  EXPECT_GE(passes.size(), 3);
  EXPECT_GT(run.measurement(indices.back()).at - run.measurement(indices.front()).at, 0.4);
}

TEST(Engine, AListIsMeasuredExactlyWhateverItCosts) {
  SimulatedMachine machine = noisy_machine();
  RunHeader header = make_pair_header(1);
  header.plan.sizes = parse_sizes("50,200,20000");
  const auto run = run_on(machine, header);
  EXPECT_THAT(sizes_of(run, 0), ElementsAre(50, 200, 20000));
  const Threshold threshold = compute_threshold(run, 1).value();
  EXPECT_EQ(threshold.low, 51);
  EXPECT_EQ(threshold.high, 200);
}

TEST(Engine, ListedSizesWithLargeSpeedupsGetTheMinimumPassCount) {
  SimulatedMachine machine = noisy_machine();
  RunHeader header = make_pair_header(1);
  header.plan.sizes = parse_sizes("5,4099");
  const auto run = run_on(machine, header);
  EXPECT_EQ(compute_threshold(run, 1)->verdict, Verdict::offload);
  EXPECT_EQ(run.measurements(0).at(4099).size(), 3);
  EXPECT_EQ(run.last_pass(), 2);
}

TEST(Engine, DropsAClearLoserAndMarksTheVerdictAsExtrapolated) {
  SimulatedMachine machine = noisy_machine();
  const auto run = run_on(machine, make_pair_header(8192));
  const Threshold threshold = compute_threshold(run, 1).value();
  EXPECT_EQ(threshold.verdict, Verdict::offload);
  EXPECT_EQ(threshold.top, 2580);
  EXPECT_EQ(threshold.extrapolated_to, 8192);
  EXPECT_TRUE(run.measurements(1).contains(8192));
}

TEST(Engine, TheBudgetBoundsEvenTheFirstPoint) {
  SimulatedMachine machine = noisy_machine();
  RunHeader header = make_pair_header(200000);
  header.plan.sizes.low = 100000;
  const auto run = run_on(machine, header);
  EXPECT_EQ(run.skips(0).at(100000).cause, SkipCause::budget);
  EXPECT_LT(machine.now(), header.plan.budget);
}

TEST(Engine, AFailedPointIsKeptAndDecidesNothing) {
  // The GPU seems to lose at the top, but only where its result is wrong.
  SimulatedMachine machine(
      plain_cpu, [](double size) { return size > 400 ? 1 : gpu_crossing_at(57.5)(size); });
  machine.is_wrong = [](const Series& series, std::int64_t size) {
    return series.on_gpu() && size > 400;
  };
  const auto run = run_on(machine, make_pair_header(512));
  EXPECT_EQ(compute_point(run, 1, 512).check, VerificationStatus::failed);
  EXPECT_EQ(compute_threshold(run, 1)->size, 58);
  EXPECT_EQ(compute_threshold(run, 1)->top, 323);
}

TEST(Engine, GoesOnWhereARunStoppedWithoutRepeatingItsGrid) {
  SimulatedMachine machine = noisy_machine();
  breakeven::Run run(make_pair_header(512));
  continue_run(run, machine, 10);
  continue_run(run, machine);
  EXPECT_EQ(run.end()->outcome, Outcome::complete);
  EXPECT_EQ(run.measurements(0).at(1).size(), 1);
  EXPECT_NEAR(static_cast<double>(compute_threshold(run, 1)->size), 100, 4);
}

TEST(Engine, ARefinementAddsSizesWithinItsRange) {
  SimulatedMachine machine = noisy_machine();
  auto run = run_on(machine, make_pair_header(512));
  const auto in_range = [&run] {
    return std::distance(run.measurements(0).lower_bound(300),
                         run.measurements(0).upper_bound(400));
  };
  ASSERT_EQ(in_range(), 1);
  continue_run(run, machine, -1, RefinementRange{run.series(0).problem, 300, 400});
  EXPECT_GE(in_range(), 17);
}

TEST(Engine, RetakesASampleThatAnotherThreadOverlapped) {
  RunControl run_control;
  int samples = 0;
  SimulatedMachine machine(
      [&](double) {
        // The first sample after the check is disturbed.
        if (++samples != 2) return 1e-6;
        run_control.set_busy(true);
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        run_control.set_busy(false);
        return 9e-6;
      },
      plain_cpu);
  RunHeader header = make_pair_header(1);
  header.series.pop_back();
  breakeven::Run run(header);
  run_engine(run, machine, run_control, [&run](const Event& event) { run.add(event); });
  EXPECT_THAT(run.measurement(0).readings.front().samples, ::testing::Each(1e-6));
}

TEST(Engine, ForecastsTheTimeLeft) {
  SimulatedMachine machine = noisy_machine();
  RunControl run_control;
  std::vector<double> expected_ends;
  run_engine(breakeven::Run(make_pair_header(2048)), machine, run_control, [&](const Event& event) {
    if (const auto* progress = std::get_if<Progress>(&event))
      expected_ends.push_back(machine.now() + progress->seconds_left);
  });
  ASSERT_GT(expected_ends.size(), 5);
  for (std::size_t i = 1; i < expected_ends.size(); ++i)
    EXPECT_NEAR(expected_ends[i], machine.now(), 0.3 * machine.now());
}

TEST(Recording, IsInterpolatedBetweenItsSizesAndReuseAndNotBeyond) {
  RunHeader header = make_pair_header(100);
  header.series = {header.series[1], header.series[1]};
  breakeven::Run recording([&header] {
    for (Series& series : header.series) series.mode = TransferMode::once;
    header.series[0].reuse = 1;
    header.series[1].reuse = 4;
    return header;
  }());
  // Transfers take 8 and a call 1 at size 10, and a hundred times that at size 100.
  recording.add(Measurement{.size = 10,
                            .readings = {{0, {9.0}, VerificationStatus::passed},
                                         {1, {3.0}, VerificationStatus::passed}}});
  recording.add(Measurement{.size = 100,
                            .readings = {{0, {900.0}, VerificationStatus::passed},
                                         {1, {300.0}, VerificationStatus::passed}}});
  Series requested = header.series[0];
  EXPECT_EQ(recorded_point(recording, requested, 10).check, VerificationStatus::passed);
  requested.reuse = 2;
  EXPECT_NEAR(recorded_point(recording, requested, 20).seconds, 20, 1e-9);
  EXPECT_EQ(recorded_point(recording, requested, 20).check, VerificationStatus::unchecked);
  EXPECT_THROW(recorded_point(recording, requested, 101), PointUnavailableError);
  requested.reuse = 5;
  EXPECT_THROW(recorded_point(recording, requested, 20), PointUnavailableError);
}

TEST(Engine, FlagsASampleThatIsStillDisturbedAfterItsRetakes) {
  RunControl run_control;
  SimulatedMachine machine(
      [&](double) {
        run_control.set_busy(true);
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        run_control.set_busy(false);
        return 1e-6;
      },
      plain_cpu);
  RunHeader header = make_pair_header(1);
  header.series.pop_back();
  breakeven::Run run(header);
  run_engine(run, machine, run_control, [&run](const Event& event) { run.add(event); });
  EXPECT_EQ(compute_point(run, 0, 1).contention, 0.5);
}

TEST(Engine, SkipsOnlyTheSeriesThatBecomesUnavailableAfterItsSetUp) {
  SimulatedMachine machine(plain_cpu, [](double size) {
    if (size == 64) throw PointUnavailableError(SkipCause::memory, "no workspace");
    return 1e-5;
  });
  RunHeader header = make_pair_header(1);
  header.plan.sizes = parse_sizes("32,64,128");
  const auto run = run_on(machine, header);
  EXPECT_EQ(run.end()->outcome, Outcome::complete);
  EXPECT_THAT(sizes_of(run, 0), ElementsAre(32, 64, 128));
  EXPECT_THAT(sizes_of(run, 1), ElementsAre(32, 128));
  EXPECT_EQ(run.skips(1).at(64).reason, "no workspace");
}

TEST(Recording, AnswersForDimensionsThatOneOfItsShapesHas) {
  const auto recording = read_run(BREAKEVEN_RECORDING);
  Series series = make_pair_header(1).series[1];
  const double expected = recorded_point(recording, series, 100).seconds;
  series.problem.shape = Shape("100,100,100");
  EXPECT_EQ(recorded_point(recording, series, 100).seconds, expected);
  series.problem.shape = Shape("100,99,100");
  EXPECT_THROW(recorded_point(recording, series, 100), PointUnavailableError);
}

TEST(Recording, ItsSpreadIsStoredAndWidensTheInterval) {
  const auto recording = read_run(BREAKEVEN_RECORDING);
  const auto run = parse_run(serialize_run(
      measured({.sizes = parse_sizes("64"), .modes = {TransferMode::always}}, &recording)));
  const Point point = compute_point(run, 1, 64);
  const Point recorded = recorded_point(recording, run.series(1), 64);
  EXPECT_LT(point.low, 1.001 * recorded.low);
  EXPECT_GT(point.high, 0.999 * recorded.high);
  EXPECT_GT(estimate_speedup(run, 1, 0, 64)->radius, std::log(recorded.high / recorded.seconds));
}

}  // namespace
}  // namespace breakeven::test
