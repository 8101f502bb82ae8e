
#include <csignal>
#include <format>
#include <random>
#include <thread>

#include "core/analysis/points.hpp"
#include "core/analysis/thresholds.hpp"
#include "core/io/run_file.hpp"
#include "core/io/worker_protocol.hpp"
#include "core/model/machine_identity.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/hardware_runs.hpp"
#include "tests/support/process.hpp"

namespace breakeven::test {
namespace {

constexpr const char* sweep = "breakeven run --no-gpu --sizes 1..100 --step 1";

void expect_each_size_once(const std::string& path) {
  const Run run = read_run(path);
  ASSERT_EQ(run.end()->outcome, Outcome::complete);
  ASSERT_EQ(run.measurements(0).size(), 100);
  for (const auto& [size, indices] : run.measurements(0)) ASSERT_EQ(indices.size(), 1);
}

TEST(Resume, AHundredKillsLoseNoPoint) {
  const TemporaryDirectory directory;
  const double whole = shell(sweep).seconds;
  std::mt19937 random(1);
  for (int kill = 0; kill < 100; ++kill) {
    const std::string path = directory / std::format("{}.jsonl", kill);
    Process process(std::format("exec {} --output {}", sweep, path));
    std::this_thread::sleep_for(
        std::chrono::duration<double>(std::uniform_real_distribution(0.0, whole)(random)));
    const std::string seen = read_text(path);
    process.signal(SIGKILL);
    process.wait();
    const std::string left = read_text(path);
    ASSERT_TRUE(left.starts_with(seen));

    ASSERT_EQ(
        shell(std::format("{} --resume {}", left.empty() ? sweep : "breakeven run", path)).status,
        0);
    ASSERT_TRUE(read_text(path).starts_with(left.substr(0, left.rfind('\n') + 1)));
    expect_each_size_once(path);
  }
}

TEST(Resume, AFullDiskIsReportedAndTheFileGoesOnLater) {
  const TemporaryDirectory directory;
  const std::string path = directory / "run.jsonl";
  const ProcessResult full = shell(std::format("ulimit -f 10; {} --output {}", sweep, path));
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("cannot write " + path));
  EXPECT_THAT(full.out, HasSubstr("1x1x1"));
  EXPECT_GT(read_run(path).measurements(0).size(), 10);
  EXPECT_EQ(shell("breakeven run --resume " + path).status, 0);
  expect_each_size_once(path);
}

TEST(Resume, RefusesAnotherPlanOrMachineAndLeavesTheFileAlone) {
  const TemporaryDirectory directory;
  RunHeader header = runner().prepare({.sizes = parse_sizes("8"), .gpu = false});
  const std::string here = directory.write("here.jsonl", serialize_header(header));
  EXPECT_THAT(shell("breakeven run --reuse 3 --resume " + here).err, HasSubstr("another plan"));
  EXPECT_EQ(read_text(here), serialize_header(header));

  header.taken.machine.cpu.name = "Z80";
  const ProcessResult elsewhere =
      shell("breakeven run --resume " + directory.write("there.jsonl", serialize_header(header)));
  EXPECT_EQ(elsewhere.status, 2);
  EXPECT_THAT(elsewhere.err, HasSubstr("cpu.name was 'Z80'"));
  EXPECT_EQ(shell("breakeven run --resume " + directory / "typo.jsonl").status, 2);
}

TEST(RunFile, Version1OpensWhole) {
  const std::string text = read_text(BREAKEVEN_TEST_DATA "/version-1.jsonl");
  const auto run = parse_run(text);
  EXPECT_EQ(std::ssize(run.events()), std::ranges::count(text, '\n') - 1);
  EXPECT_EQ(run.header().taken.machine.gpu->name, "NVIDIA H200");
  EXPECT_EQ(compute_thresholds(run).size(), 2);
  EXPECT_EQ(compute_point(run, 1, 64).check, VerificationStatus::passed);
  EXPECT_GT(compute_point(run, 1, 64).split->upload, 0);
}

TEST(Stream, AnswersWithARunAndStopsWhenItsInputCloses) {
  const TemporaryDirectory directory;
  const std::string request =
      directory.write("request", serialize_request({{.sizes = parse_sizes("8,16"), .gpu = false}}));
  // The pipe is held open by the reader itself, so it never closes.
  const ProcessResult whole = shell(std::format(
      "mkfifo {0}; exec 3<>{0}; cat {1} >&3; breakeven stream <&3", directory / "pipe", request));
  EXPECT_EQ(whole.status, 0) << whole.err;
  EXPECT_EQ(all_points(parse_run(whole.out)).size(), 2);

  const ProcessResult cut =
      shell("breakeven stream < " +
            directory.write("long", serialize_request({{.sizes = {1, 5000, 1}, .gpu = false}})));
  EXPECT_EQ(cut.status, 130);
  EXPECT_EQ(parse_run(cut.out).end()->outcome, Outcome::interrupted);
}

TEST(Resume, ATruncatedHeaderStartsAgainButOtherTextIsKept) {
  const TemporaryDirectory directory;
  const std::string command = "breakeven run --no-gpu --sizes 4 --resume ";
  const std::string truncated =
      directory.write("run.jsonl", read_text(BREAKEVEN_TEST_DATA "/cpu-gemv.jsonl").substr(0, 300));
  EXPECT_EQ(shell(command + truncated).status, 0);
  EXPECT_EQ(read_run(truncated).get_outcome(), Outcome::complete);
  const std::string notes = directory.write("notes.txt", "one line");
  EXPECT_EQ(shell(command + notes).status, 2);
  EXPECT_EQ(read_text(notes), "one line");
}

TEST(MachineIdentity, IgnoresWhatARebootOrARewordingChanges) {
  const MachineInfo original{.cpu = {.name = "Xeon", .memory_bytes = 1},
                             .gpu = GpuInfo{.name = "H200", .math_mode = "default"}};
  MachineInfo current = original;
  current.cpu.memory_bytes = 2;
  current.system = "Linux 7";
  current.gpu->math_mode = "reworded";
  EXPECT_FALSE(find_timing_relevant_change(original, current));
  current.environment["OMP_NUM_THREADS"] = "1";
  EXPECT_EQ(find_timing_relevant_change(original, current)->key, "environment.OMP_NUM_THREADS");
  current = {.cpu = original.cpu};
  EXPECT_TRUE(find_timing_relevant_change(original, current));
  EXPECT_FALSE(find_timing_relevant_change(current, original));
}

}  // namespace
}  // namespace breakeven::test
