#include "core/analysis/cost_model.hpp"

#include <format>
#include <random>

#include "core/analysis/points.hpp"
#include "core/analysis/statistics.hpp"
#include "core/io/json.hpp"
#include "core/io/offload_header.hpp"
#include "core/io/run_file.hpp"
#include "core/planning/calibration.hpp"
#include "core/planning/plan_expansion.hpp"
#include "core/planning/size_grid.hpp"
#include "core/util/strings.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/process.hpp"

namespace breakeven::test {
namespace {

/// A machine whose CPU takes up threads at a million multiplications.
double true_seconds(const Series& series, const Dims& dims, std::int64_t reuse) {
  const auto m = static_cast<double>(dims[0]);
  const auto n = static_cast<double>(dims[1]);
  const auto k = static_cast<double>(dims[2]);
  if (!series.on_gpu()) return m * n * k < 1e6 ? 1e-7 + m * n * k / 3e10 : 2e-5 + m * n * k / 2e11;
  const double transfer =
      1.5e-5 + 8 * (m * k + k * n + m * n) / (series.host == HostMemoryKind::pinned ? 5e10 : 1e10);
  const double share = series.mode == TransferMode::resident ? 0
                       : series.mode == TransferMode::always ? 1
                                                             : 1 / static_cast<double>(reuse);
  return 1e-5 + m * n * k / 3e13 + share * transfer;
}

Run measured_with_noise(const Plan& plan) {
  Run run({.plan = plan,
           .taken = {.machine = {.cpu = {.name = "*/ #error ?\?/\n"}}},
           .series = expand_series(plan, 1)});
  std::mt19937 random(1);
  std::lognormal_distribution<double> noise(0, 0.05);
  for (const std::vector<SeriesId>& problem_series : run.series_by_problem()) {
    const Shape& shape = run.series(problem_series.front()).problem.shape;
    for (const std::int64_t size : compute_size_grid(shape, plan.sizes)) {
      Measurement measurement{size};
      for (const SeriesId id : problem_series)
        measurement.readings.push_back(
            {id,
             {true_seconds(run.series(id), shape.dims(size), plan.reuse.front()) * noise(random)}});
      run.add(measurement);
    }
  }
  return run;
}

Run calibration_with_noise() {
  Plan plan = calibration_plan();
  plan.workloads = {"gemm"};
  std::erase_if(plan.shapes, [](const std::string& shape) { return Shape(shape).rank() != 3; });
  return measured_with_noise(plan);
}

std::vector<AdviceQuery> random_questions() {
  std::mt19937 random(1);
  const auto up_to = [&random](double high) {
    return std::llround(std::exp(std::uniform_real_distribution(0.0, std::log(high))(random)));
  };
  std::vector<AdviceQuery> questions(300);
  for (AdviceQuery& question : questions) {
    question = {{8 * up_to(300), 8 * up_to(300), 8 * up_to(300)},
                up_to(200),
                random() % 2 == 0 ? HostMemoryKind::pinned : HostMemoryKind::pageable};
  }
  return questions;
}

TEST(OffloadAdvice, RecoversAKnownMachineAtDimensionsAndReuseThatWereNotMeasured) {
  const CostModel model(calibration_with_noise(), "gemm", Precision::fp64);
  int predictions = 0;
  int misses = 0;
  for (const AdviceQuery& question : random_questions()) {
    const OffloadAdvice advice = model.advise(question);
    EXPECT_TRUE(advice.caveats.empty() || *std::ranges::max_element(question.dims) >
                                              64 * *std::ranges::min_element(question.dims));
    for (const auto& [route, seconds] : advice.expectations) {
      ++predictions;
      if (std::abs(seconds / true_seconds(route->series, question.dims, question.reuse) - 1) > 0.1)
        ++misses;
    }
  }
  EXPECT_LT(misses, predictions / 50);
}

TEST(OffloadAdvice, GivesTheBreakEvenReuseAndSaysWhatLiesOutside) {
  const CostModel model(calibration_with_noise(), "gemm", Precision::fp64);
  // The CPU takes 212 µs, a call on the GPU 11 µs, and the transfers 659 µs.
  const OffloadAdvice advice = model.advise({{3000, 200, 64}});
  EXPECT_FALSE(advice.should_offload());
  EXPECT_EQ(advice.break_even, 4);
  EXPECT_EQ(model.advise({{3000, 200, 64}, 20}).gpu.route->series.mode, TransferMode::once);
  EXPECT_EQ(model.advise({{8, 8, 8}}).break_even, std::nullopt);
  EXPECT_THAT(model.advise({{5000, 5000, 5000}}).caveats,
              ElementsAre(HasSubstr("the nearest are 3001x3001x3001")));
  EXPECT_THAT(get_input_error_message([&] { model.advise({{8, 8}}); }), HasSubstr("3 dimensions"));
}

void expect_header_to_print(const Run& run, const std::string& calls, const std::string& expected) {
  const TemporaryDirectory directory;
  directory.write("offload.h", export_header(run).files.at(""));
  const std::string source = directory.write(
      "main.c", "#include <stdio.h>\n#include \"offload.h\"\nint main(void) {\n" + calls + "}\n");
  for (const char* compiler : {"cc -std=c99", "c++ -x c++ -std=c++11"}) {
    const ProcessResult finished = shell(std::format(
        "{0} -Wall -Wextra -Wpedantic -Werror {1} -o {1}.out && {1}.out", compiler, source));
    EXPECT_EQ(finished.out, expected) << finished.err;
  }
}

TEST(OffloadAdvice, TheHeaderCompilesAsCAndCppAndDecidesAlike) {
  const auto run = calibration_with_noise();
  const CostModel model(run, "gemm", Precision::fp64);
  std::string calls;
  std::string expected;
  for (const AdviceQuery& question : random_questions()) {
    calls += std::format("putchar('0' + should_offload(BREAKEVEN_DGEMM, {}, {}, {:d}));\n",
                         join(question.dims, ", "), question.reuse,
                         question.host == HostMemoryKind::pinned);
    expected += model.advise(question).should_offload() ? '1' : '0';
  }
  ASSERT_THAT(expected, ::testing::AllOf(HasSubstr("01"), HasSubstr("10")));
  expect_header_to_print(run, calls, expected);
}

TEST(OffloadAdvice, ARunOfOneProblemAnswersOnlyForThatProblem) {
  const Plan plan{.shapes = {"3000,200,64"}, .reuse = {20}, .hosts = {HostMemoryKind::pageable}};
  const auto run = measured_with_noise(plan);
  const CostModel model(run, "gemm", Precision::fp64);
  EXPECT_TRUE(model.advise({{3000, 200, 64}, 20}).should_offload());
  EXPECT_THAT(get_input_error_message([&model] { model.advise({{4, 4, 4}, 20}); }),
              HasSubstr("--calibrate"));
  expect_header_to_print(run,
                         R"(printf("%d%d%d", should_offload(BREAKEVEN_DGEMM, 3000, 200, 64, 20, 0),
      should_offload(BREAKEVEN_DGEMM, 3000, 200, 64, 1, 0), should_offload(BREAKEVEN_DGEMM, 4, 4, 4, 20, 0));)",
                         "100");
}

TEST(OffloadAdvice, TheCommandAnswersFromTheRecording) {
  const Json advice = parse_json(
      shell("breakeven advise " BREAKEVEN_RECORDING " --dims 1000,1000,1000 --reuse 20 --json")
          .out);
  EXPECT_EQ(advice["host"], "pageable");
  EXPECT_EQ(advice["winner"], "once");
  EXPECT_EQ(advice["break_even_reuse"], 1);
  const ProcessResult lacking =
      shell("breakeven advise " BREAKEVEN_TEST_DATA "/version-1.jsonl --dims 9,9,9");
  EXPECT_EQ(lacking.status, 2);
  EXPECT_THAT(lacking.err, HasSubstr("--host pageable"));
}

TEST(OffloadAdvice, ScilibGetsTheSquareThresholdForCopyingPageableMemory) {
  EXPECT_THAT(export_scilib(read_run(BREAKEVEN_RECORDING)).files.at(""),
              ::testing::ContainsRegex("\nexport SCILIB_MATRIX_OFFLOAD_SIZE=1[0-9]{3}\n$"));
  EXPECT_THAT(get_input_error_message(
                  [] { export_scilib(read_run(BREAKEVEN_TEST_DATA "/version-1.jsonl")); }),
              HasSubstr("--host pageable"));
}

TEST(OffloadAdvice, FollowsRoutinesWhoseWorkIsNotLinearInADimension) {
  const std::filesystem::path runs = std::filesystem::path(BREAKEVEN_RECORDING).parent_path();
  for (const char* file : {"level2.jsonl", "level3.jsonl", "sparse.jsonl", "batched.jsonl"}) {
    const auto run = read_run(runs / file);
    for (const std::vector<SeriesId>& problem_series : run.series_by_problem()) {
      const Problem& problem = run.series(problem_series.front()).problem;
      const CostModel model(run, problem.workload, problem.precision);
      std::vector<double> misses;
      for (const Point& point : compute_points(run, problem_series.front())) {
        const double expected = model.advise({point.dims, 8, HostMemoryKind::pinned}).cpu.seconds;
        misses.push_back(std::abs(std::log(expected / point.seconds)));
      }
      EXPECT_LT(median(misses), 0.25) << problem.workload;
      EXPECT_LT(misses.back(), 0.8) << problem.workload;
    }
  }
}

}  // namespace
}  // namespace breakeven::test
