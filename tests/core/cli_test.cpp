
#include <csignal>
#include <format>
#include <thread>

#include "core/io/json.hpp"
#include "core/io/run_file.hpp"
#include "core/planning/plan_expansion.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/process.hpp"

namespace breakeven::test {
namespace {

Json json_from(const std::string& command) {
  const ProcessResult finished = shell(command);
  EXPECT_EQ(finished.status, 0) << finished.err;
  return parse_json(finished.out);
}

TEST(Command, RunPrintsTheDocumentedJsonAndReportRepeatsIt) {
  const TemporaryDirectory directory;
  const Json run = json_from(
      "breakeven run --sizes 4..400 --reuse 8,64 --passes 3 --against " BREAKEVEN_RECORDING
      " --json --output " +
      directory / "run.jsonl");
  EXPECT_EQ(json_from("breakeven report --json " + directory / ""), run);

  const Json& point = run["points"][0];
  EXPECT_EQ(point["mode"], "cpu");
  EXPECT_EQ(point["host"], nullptr);
  EXPECT_EQ(point["reuse"], 8);
  EXPECT_EQ(point["dims"], Json({4, 4, 4}));
  EXPECT_EQ(point["check"], "passed");
  EXPECT_NEAR(point["gflops"].get<double>() * point["seconds"].get<double>() * 1e9, 2 * 64 + 16,
              1e-9);

  ASSERT_EQ(run["thresholds"].size(), 4);
  for (const Json& threshold : run["thresholds"]) {
    EXPECT_EQ(threshold["origin"], "recorded");
    EXPECT_EQ(threshold["baseline"]["mode"], "cpu");
  }
  EXPECT_EQ(run["recorded"]["machine"]["gpu"]["name"], "NVIDIA H200");
  EXPECT_THAT(shell("breakeven report " + directory / "run.jsonl").out,
              ::testing::ContainsRegex("recorded on .* NVIDIA H200"));
}

TEST(Command, OneProblemGetsOneTableWithItsVerdicts) {
  const Plan plan{.shapes = {"3000,200,64"}, .reuse = {20}, .hosts = {HostMemoryKind::pageable}};
  breakeven::Run run({.plan = plan, .series = expand_series(plan, 1)});
  const auto steady = [](SeriesId id, double seconds) {
    return SeriesSamples{id, std::vector(5, seconds), VerificationStatus::passed};
  };
  run.add(
      Measurement{.size = 3000, .readings = {steady(0, 2e-4), steady(1, 5e-5), steady(2, 8e-4)}});
  const TemporaryDirectory directory;
  const std::string report =
      shell("breakeven report " + directory.write("run.jsonl", serialize_run(run))).out;
  EXPECT_THAT(report, ::testing::ContainsRegex("reuse 20 +50.0 µs +1550 +4.00x +offload\n"));
  EXPECT_THAT(report, ::testing::ContainsRegex(" 800 µs +96.8 +0.250x +stay on the CPU\n"));
  EXPECT_THAT(report, ::testing::Not(HasSubstr("Offload from")));
}

TEST(Command, RepeatsThePlanOfARun) {
  const TemporaryDirectory directory;
  shell("breakeven run --workload gemv --sizes 7,9 --set beta=1 --no-gpu --output " +
        directory / "first.jsonl");
  shell(std::format("breakeven run {} --seed 4 --output {}", directory / "first.jsonl",
                    directory / "second.jsonl"));
  Plan plan = read_run(directory / "first.jsonl").header().plan;
  plan.seed = 4;
  EXPECT_EQ(read_run(directory / "second.jsonl").header().plan, plan);
}

TEST(Command, FlagsOverrideAPlanFile) {
  const TemporaryDirectory directory;
  const std::string plan =
      directory.write("plan.json", R"({"workload": "gemv", "sizes": "1..9999", "no-gpu": true})");
  const Json run =
      json_from("breakeven run --dims 30,20 --set transa=t --set beta=1 --json " + plan);
  ASSERT_EQ(run["points"].size(), 1);
  EXPECT_EQ(run["points"][0]["dims"], Json({30, 20}));
  EXPECT_EQ(run["points"][0]["options"], Json({{"beta", "1"}, {"transa", "t"}}));
}

TEST(Command, BadUsageExitsWithTwoAndPrintsNoResults) {
  for (const char* words :
       {"", "walk", "run --sizes 0..5", "run --workload x", "run --dims 1,2,3 --sizes 4",
        "run --dims d,d,d", "run missing.json", "run --no-gpu --output /missing/run.jsonl",
        "run --blas missing.so", "report missing.jsonl"}) {
    const ProcessResult finished = shell(std::string("breakeven ") + words);
    EXPECT_EQ(finished.status, 2) << words;
    EXPECT_EQ(finished.out, "") << words;
    EXPECT_NE(finished.err, "") << words;
  }
}

TEST(Command, WithoutAGpuItMeasuresTheCpuUnlessOneWasDemanded) {
  const ProcessResult content = shell("CUDA_VISIBLE_DEVICES= breakeven run --sizes 8");
  EXPECT_EQ(content.status, 0);
  EXPECT_THAT(content.err, HasSubstr("measuring only the CPU"));
  EXPECT_EQ(shell("CUDA_VISIBLE_DEVICES= breakeven run --sizes 8 --modes once").status, 1);
}

TEST(Command, ASignalStopsTheRunAndKeepsItsPoints) {
  for (const int signal : {SIGINT, SIGTERM}) {
    const TemporaryDirectory directory;
    Process process("exec breakeven run --no-gpu --sizes 1..3000 --step 1 --output " +
                    directory / "run.jsonl");
    for (int tries = 0;
         tries < 3000 && read_text(directory / "run.jsonl").find("visit") == std::string::npos;
         ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    process.signal(signal);
    const ProcessResult finished = process.wait();
    EXPECT_EQ(finished.status, 130);
    EXPECT_THAT(finished.out, HasSubstr("1x1x1"));
    EXPECT_EQ(read_run(directory / "run.jsonl").end()->outcome, Outcome::interrupted);
  }
}

TEST(Command, InfoRespectsAffinityAndTheUsersKernel) {
  const Json machine = json_from(
      "OPENBLAS_CORETYPE=Prescott NVIDIA_TF32_OVERRIDE=1 taskset -c $(taskset -cp $$ | grep -oE "
      "'[0-9]+$') breakeven info --json");
  EXPECT_EQ(machine["blas"]["threads"], 1);
  EXPECT_EQ(machine["environment"]["NVIDIA_TF32_OVERRIDE"], "1 (ignored)");
#ifdef __x86_64__
  EXPECT_EQ(machine["blas"]["kernel"], "Prescott");
#endif
}

TEST(Command, ListIsGeneratedFromTheDeclarations) {
  const Json list = json_from("breakeven list --json");
  std::map<std::string, std::size_t> shapes;
  for (const Json& workload : list["workloads"])
    shapes[workload["name"]] = workload["shapes"].size();
  EXPECT_EQ(shapes["gemm"] + shapes["gemv"], 14);
  EXPECT_THAT(shell("breakeven list").out, HasSubstr("migration=prefetch"));
}

TEST(Command, ListSummarisesAndGoesIntoTheWorkloadsThatAreNamed) {
  const std::string summary = shell("breakeven list").out;
  const Json list = json_from("breakeven list --json");
  for (const Json& workload : list["workloads"])
    EXPECT_THAT(summary, HasSubstr("  " + workload["name"].get<std::string>() + " "));
  EXPECT_THAT(summary, ::testing::Not(HasSubstr("uplo")));
  EXPECT_THAT(shell("breakeven list TRSM potrf").out,
              ::testing::AllOf(HasSubstr("uplo=lower"), HasSubstr("once,always,resident"),
                               ::testing::Not(HasSubstr("gemm"))));
  EXPECT_EQ(json_from("breakeven list gemv --json")["workloads"].size(), 1);
  EXPECT_EQ(shell("breakeven list axe").status, 2);
}

}  // namespace
}  // namespace breakeven::test
