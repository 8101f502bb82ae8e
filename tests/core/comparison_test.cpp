#include "core/analysis/comparison.hpp"

#include <algorithm>

#include "core/io/json.hpp"
#include "core/io/run_file.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/process.hpp"
#include "tests/support/simulated_machine.hpp"

namespace breakeven::test {
namespace {

/// A run whose CPU takes `factor` times as long from the size `from` on.
Run run_with_cpu(std::uint64_t seed, double factor = 1, double from = 0) {
  SimulatedMachine machine(
      [=](double size) { return plain_cpu(size) * (size >= from ? factor : 1); },
      gpu_crossing_at(100), {.noise = 0.05, .spikes = 0.02, .drift = 0.02}, seed);
  return run_on(machine, make_pair_header(1024));
}

TEST(Comparison, RepeatsOfOneMachineAreNeitherSlowerNorFaster) {
  for (std::uint64_t seed = 0; seed < 100; seed += 2) {
    for (const SeriesChange& change : compare(run_with_cpu(seed), run_with_cpu(seed + 1)).changes) {
      EXPECT_THAT(change.change, testing::AnyOf(ChangeKind::same, ChangeKind::inconclusive));
      EXPECT_FALSE(change.threshold_moved);
    }
  }
}

TEST(Comparison, FindsTheSeriesThatChangedAndTheThresholdThatMoved) {
  const Comparison comparison = compare(run_with_cpu(1), run_with_cpu(2, 1.5));
  EXPECT_EQ(comparison.changes[0].change, ChangeKind::slower);
  EXPECT_NEAR(comparison.changes[0].speedup, 1 / 1.5, 0.04);
  EXPECT_LT(comparison.changes[1].speedup_low, 1);
  EXPECT_GT(comparison.changes[1].speedup_high, 1);
  EXPECT_TRUE(comparison.changes[1].threshold_moved);
  EXPECT_EQ(compare(run_with_cpu(2, 1.5), run_with_cpu(1)).changes[0].change, ChangeKind::faster);
}

TEST(Comparison, FindsARegressionAtLargeSizesOnly) {
  const SeriesChange change = compare(run_with_cpu(1), run_with_cpu(2, 2, 70)).changes[0];
  EXPECT_EQ(change.change, ChangeKind::slower);
  EXPECT_EQ(change.sizes.to, 1024);
  EXPECT_GE(change.sizes.from, 70);
}

TEST(Comparison, TheCommandCanFailAJobAndNamesWhatDiffers) {
  const TemporaryDirectory directory;
  const std::string good = directory.write("good.jsonl", serialize_run(run_with_cpu(1)));
  std::string text = serialize_run(run_with_cpu(2, 1.5));
  text.replace(text.find(R"("kernel":"")"), 11, R"("kernel":"Prescott")");
  const std::string bad = directory.write("bad.jsonl", text);

  const ProcessResult lenient = shell("breakeven compare --json " + good + " " + bad);
  EXPECT_EQ(lenient.status, 0);
  EXPECT_EQ(parse_json(lenient.out)["differences"][0]["after"], "Prescott");
  const ProcessResult strict = shell("breakeven compare --fail-on-regression " + good + " " + bad);
  EXPECT_EQ(strict.status, 1);
  EXPECT_THAT(strict.out,
              ::testing::AllOf(
                  testing::ContainsRegex(R"(slower: 1\.[45].x the time \(1\...-1\...\) at 1-1024)"),
                  HasSubstr("MOVED")));
  EXPECT_EQ(shell("breakeven compare --fail-on-regression " + bad + " " + good).status, 0);
  EXPECT_EQ(
      shell("breakeven compare --fail-on-regression --tolerance 60 " + good + " " + bad).status, 0);
}

Run scale_samples(const Run& run, double factor) {
  Run scaled(run.header());
  for (Event event : run.events()) {
    if (auto* measurement = std::get_if<Measurement>(&event)) {
      for (SeriesSamples& reading : measurement->readings) {
        for (double& sample : reading.samples) sample *= factor;
      }
    }
    scaled.add(std::move(event));
  }
  return scaled;
}

TEST(Comparison, ASlowdownOfANoisyRunIsFoundAndIsNeverTheSame) {
  const auto reference = read_run(BREAKEVEN_RECORDING);
  for (const auto& [factor, min_fraction] : {std::pair{1.5, 0.9}, {1.15, 0.6}}) {
    const auto changes = compare(reference, scale_samples(reference, factor)).changes;
    EXPECT_GE(std::ranges::count(changes, ChangeKind::slower, &SeriesChange::change),
              min_fraction * static_cast<double>(changes.size()));
    EXPECT_EQ(std::ranges::count(changes, ChangeKind::same, &SeriesChange::change), 0);
  }
}

TEST(Comparison, IsTheSameOnlyIfTheIntervalLiesWithinTheTolerance) {
  const auto before = run_with_cpu(1);
  const auto after = run_with_cpu(2);
  EXPECT_EQ(compare(before, after, 0.15).changes[0].change, ChangeKind::same);
  EXPECT_EQ(compare(before, after, 0.01).changes[0].change, ChangeKind::inconclusive);
}

}  // namespace
}  // namespace breakeven::test
