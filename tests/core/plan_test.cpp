#include "core/io/plan_file.hpp"
#include "core/measure/plan_estimate.hpp"
#include "core/planning/plan_expansion.hpp"
#include "tests/support/error_message.hpp"

namespace breakeven::test {
namespace {

TEST(PlanExpansion, AllShapesAreGpuBlobsFourteen) {
  EXPECT_EQ(
      expand_problems(
          parse_plan(R"({"workload": "gemm,gemv", "shape": "all", "precision": "fp32,fp64"})"))
          .size(),
      28);
}

TEST(PlanExpansion, SeriesThatDoNotDependOnAnAxisAreMeasuredOnce) {
  const std::vector<Series> all = expand_series(
      parse_plan(
          R"({"reuse": [1, 8, 8], "host": "pinned,pageable", "modes": "once,always,resident"})"),
      4);
  const auto count = [&all](TransferMode mode) {
    return std::ranges::count(all, mode, &Series::mode);
  };
  EXPECT_THAT((std::vector{count(TransferMode::cpu), count(TransferMode::once),
                           count(TransferMode::always), count(TransferMode::resident)}),
              ElementsAre(1, 4, 2, 2));
  EXPECT_EQ(all.front().threads, 4);
}

TEST(PlanExpansion, OptionsGoToTheWorkloadsThatDeclareThemAndDefaultsVanish) {
  const auto problems = expand_problems(parse_plan(
      R"({"workload": "gemm,gemv", "set": {"transb": "T", "alpha": 1.0, "beta": "0.50"}})"));
  EXPECT_EQ(problems[0].options, (Options{{"beta", "0.5"}, {"transb", "t"}}));
  EXPECT_EQ(problems[1].options, (Options{{"beta", "0.5"}}));
}

TEST(PlanFile, ReadsTheSameHoweverItIsWritten) {
  const Plan plan = parse_plan(
      R"({"workload": ["gemm", "gemv"], "reuse": [1, 8], "sizes": [16, 64], "no-gpu": true})");
  EXPECT_EQ(parse_plan("\xEF\xBB\xBF\r\n{\"Sizes\": \"64, 16\",\r\n \"WORKLOAD\": \"GEMM, gemv\", "
                       "\"reuse\": \"1,8\", \"no-gpu\": \"True\"}\r\n"),
            plan);
  EXPECT_EQ(parse_plan(R"({"dims": [30, 20.0, 10]})"), parse_plan(R"({"shape": "30,20,10"})"));
}

TEST(PlanFile, KeepsEveryChoice) {
  const Plan plan{.workloads = {"gemv", "gemm"},
                  .precisions = {Precision::fp32},
                  .shapes = {"d^2,d", "all"},
                  .sizes = {.low = 16, .high = 99, .step = 3},
                  .reuse = {2, 5},
                  .modes = {TransferMode::unified},
                  .hosts = {HostMemoryKind::pageable},
                  .options = {{"beta", "-1.5"}, {"migration", "demand"}},
                  .threads = {1, 2},
                  .device = 0,
                  .cpu = false,
                  .budget = 0.5,
                  .passes = 5,
                  .seed = 0};
  EXPECT_EQ(parse_plan(serialize_plan(plan)), plan);
  EXPECT_EQ(command_line(plan),
            "breakeven run --workload gemv,gemm --precision fp32 --shape 'd^2,d' --shape all "
            "--sizes 16..99 --step 3 --reuse 2,5 "
            "--modes unified --host pageable --set beta=-1.5 --set migration=demand --threads 1,2 "
            "--device 0 --no-cpu "
            "--budget 0.5 --passes 5 --seed 0");
}

TEST(PlanFile, TextStaysTextInACommandLine) {
  EXPECT_EQ(command_line({.shapes = {"'; rm $HOME"}}), R"(breakeven run --shape ''\''; rm $HOME')");
}

TEST(PlanFile, BadPlansNameTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"blas": "libevil.so"})", "unknown key 'blas'"},
      {R"({"workload": "gemx"})", "choose from gemm, "},
      {R"({"sizes": "100..10"})", "write 10..100"},
      {R"({"sizes": "1,024"})", "'024'"},
      {R"({"sizes": "1..3000000000"})", "from 1 to 2147483647"},
      {R"({"sizes": "1..2000000", "step": 1})", "more than 1000000 sizes"},
      {R"({"sizes": "1..8", "shape": "16d,d,d"})", "no size in 1..8"},
      {R"({"sizes": [8, 16], "step": 2})", "needs a range"},
      {R"({"shape": "d,d"})", "gemm takes M,N,K"},
      {R"({"reuse": 0})", "reuse must be"},
      {R"({"reuse": 2.5})", "'2.5'"},
      {R"({"reuse": []})", "needs a value"},
      {R"({"set": "alpha=0"})", "magnitude"},
      {R"({"set": "beta=1,5"})", "'1,5'"},
      {R"({"set": "migration=demand"})", "unknown option"},
      {R"({"modes": "cpu"})", "those of the GPU"},
      {R"({"no-gpu": true, "no-cpu": true})", "nothing to measure"},
      {R"({"reuse": 1, "Reuse": 2})", "twice"},
      {"[1]", "a JSON object"},
      {"{", "bad JSON"},
      {std::string(100000, '['), "nests more than"},
  };
  for (const auto& bad : cases)
    EXPECT_THAT(get_input_error_message([&bad] { parse_plan(bad.first); }), HasSubstr(bad.second));
}

TEST(Plan, CountsTakeExponentsAndSuffixes) {
  EXPECT_THAT(parse_sizes("1e3,1Ki,1.5k,2M").list, ElementsAre(1000, 1024, 1500, 2'000'000));
  for (const char* text : {"1.000", "1.0001k", "k", "1e99", "-1k", "nan", "1kk", "1e-3"})
    EXPECT_THROW(parse_sizes(text), InputError) << text;
}

TEST(Plan, TakesTheSpellingsOfBlasAndC) {
  EXPECT_EQ(parse_plan(R"({"workload": "sgemm,DGEMM", "dims": "1kx200x64"})"),
            parse_plan(R"({"workload": "gemm", "precision": "fp32,fp64", "dims": "1000,200,64"})"));
  EXPECT_THAT(parse_plan(R"({"precision": "float,double,half"})").precisions,
              ElementsAre(Precision::fp32, Precision::fp64, Precision::fp16));
  EXPECT_THAT(parse_plan(R"({"workload": "spmv,ssymv"})").workloads, ElementsAre("spmv", "symv"));
  EXPECT_THAT(
      get_input_error_message([] { parse_plan(R"({"workload": "sgemm", "precision": "fp64"})"); }),
      HasSubstr("prefix means fp32"));
}

TEST(Plan, OptionValuesKeepTheSpellingOfStoredRuns) {
  const Plan plan{.options = {{"alpha", "1e5"}, {"beta", "1e-4"}}};
  EXPECT_EQ(expand_problems(plan).front().options,
            (Options{{"alpha", "100000"}, {"beta", "0.0001"}}));
}

TEST(PlanEstimate, AllowsForAGpuThatIsSlowAtFp64) {
  const Plan plan{
      .sizes = parse_sizes("8192"), .reuse = {64}, .modes = {TransferMode::once}, .cpu = false};
  const double data_center = estimate_plan(plan, 1, true, {}, GpuInfo{.capability = "9.0"}).seconds;
  EXPECT_NEAR(estimate_plan(plan, 1, true, {}, GpuInfo{.capability = "8.6"}).seconds / data_center,
              25, 1);
  EXPECT_NEAR(estimate_plan(plan, 1, true, {.gpu_peak_flops = {{Precision::fp64, 5e11}}}).seconds /
                  data_center,
              10, 1);
}

}  // namespace
}  // namespace breakeven::test
