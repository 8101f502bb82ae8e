#include "core/io/run_file.hpp"

#include "core/analysis/thresholds.hpp"
#include "core/measure/recorded_instance.hpp"
#include "core/util/strings.hpp"
#include "core/util/units.hpp"
#include "tests/core/property.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/hardware_runs.hpp"
#include "tests/support/process.hpp"
#include "tests/support/simulated_machine.hpp"

namespace breakeven::test {
namespace {

/// A run with every kind of event.
Run varied_run() {
  SimulatedMachine machine(plain_cpu, gpu_crossing_at(20), {.noise = 0.05});
  machine.is_wrong = [](const Series&, std::int64_t size) { return size == 4; };
  RunHeader header = make_pair_header(64);
  header.plan.passes = 3;
  header.taken = {{.cpu = {"A \"quoted\" CPU", 8, 4, 1, 1 << 30},
                   .gpu = GpuInfo{.name = "Card", .numa_node = 1},
                   .environment = {{"A", "b"}}},
                  "2027-01-31T09:30:00Z",
                  "Test"};
  Run run = run_on(machine, header);
  run.add(SkippedPoint{1, 63, SkipCause::memory, "too large"});
  run.add(RunNote{"line one\nline two"});
  run.add(Measurement{
      .size = 62,
      .readings = {{.series = 1, .samples = {1e-3}, .split = TimeBreakdown{1e-4, 2e-4, 0}}}});
  return run;
}

TEST(RunFile, AReopenedRunIsTheSameRun) {
  const auto run = varied_run();
  const auto reopened = parse_run(serialize_run(run));
  EXPECT_EQ(reopened.header(), run.header());
  EXPECT_EQ(reopened.events(), run.events());
  EXPECT_EQ(compute_thresholds(reopened), compute_thresholds(run));
}

TEST(RunFile, CutAnywhereItKeepsEveryWholeEventAndCanBeContinued) {
  const auto run = varied_run();
  const std::string text = serialize_run(run);
  const TemporaryDirectory directory;
  check_property([&] {
    const std::string kept =
        text.substr(0, any_from(std::ssize(serialize_header(run.header())), std::ssize(text)));
    const auto whole =
        static_cast<std::size_t>(std::ranges::count(text.substr(0, kept.size() + 1), '\n')) - 1;
    const std::string path = directory.write("cut.jsonl", kept);
    RC_ASSERT(read_run(path).events().size() == whole);
    RunWriter(path).write(RunNote{"more"});
    RC_ASSERT(read_run(path).events().size() == whole + 1);
  });
}

std::string repeated(const std::string& text, std::size_t times) {
  return join(std::vector(times, text), "");
}

TEST(RunFile, BadFilesNameTheLineAndTheCause) {
  const std::string header = serialize_header(make_pair_header(64));
  const auto measurement = [&header](const std::string& size, const std::string& reading) {
    return header + R"({"event":"visit","size":)" + size + R"(,"pass":0,"at":0,"readings":[)" +
           reading + "]}\n";
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "empty"},
      {"Device,Kernel\n", "not a Breakeven run file"},
      {R"({"format":"breakeven-run","version":2})", "update Breakeven"},
      {header + "{\n{}\n", "line 2: bad JSON"},
      {header + repeated(serialize_event(RunNote{"a"}) + '\n', 9000) + "{\n[\n{}\n",
       "line 18002: bad JSON"},
      {measurement("8", R"({"series":7,"samples":[1]})"), "no series 7"},
      {measurement("8", R"({"series":0,"samples":[0]})"), "positive time"},
      {measurement("8", R"({"series":0})"), "'samples' not found"},
      {measurement("1e300", ""), "'size' must be"},
      {measurement("8", R"({"series":0,"samples":[1],"card":{"core_mhz":1e99}})"),
       "'core_mhz' must be"},
  };
  for (const auto& bad : cases)
    EXPECT_THAT(get_input_error_message([&bad] { parse_run(bad.first); }), HasSubstr(bad.second));
}

TEST(RunFile, IsNeverOverwrittenOrSharedBetweenWriters) {
  const TemporaryDirectory directory;
  const std::string precious = directory.write("precious", "text");
  EXPECT_THAT(get_input_error_message([&] { RunWriter(precious, make_pair_header(8)); }),
              HasSubstr("exists already"));
  EXPECT_EQ(read_text(precious), "text");
  const RunWriter first(directory / "run.jsonl", make_pair_header(8));
  EXPECT_THAT(get_input_error_message([&] { return RunWriter(directory / "run.jsonl"); }),
              HasSubstr("another process"));
}

TEST(BundledRecording, IsCompleteCheckedAndCoversTheForm) {
  const auto recording = read_run(BREAKEVEN_RECORDING);
  EXPECT_EQ(recording.end()->outcome, Outcome::complete);
  for (const Point& point : all_points(recording))
    ASSERT_EQ(point.check, VerificationStatus::passed);
  const RunHeader header =
      runner().prepare({.workloads = {"gemm", "gemv"},
                        .precisions = {Precision::fp32, Precision::fp64},
                        .shapes = {"all"},
                        .reuse = {1, 100, 1024},
                        .modes = {TransferMode::once, TransferMode::always, TransferMode::resident},
                        .hosts = {HostMemoryKind::pinned, HostMemoryKind::pageable},
                        .cpu = false},
                       &recording);
  for (const Series& series : header.series) {
    for (const std::int64_t size : {16, 2048})
      EXPECT_GT(recorded_point(recording, series, size).seconds, 0);
  }
}

TEST(Report, SaysOnceForAProblemThatTheGpuWasThrottledAndMarksOnlyThresholdsThatRestOnIt) {
  const TemporaryDirectory directory;
  const auto report_with_throttling = [&](std::int64_t from, std::int64_t to) {
    breakeven::Run run(make_pair_header(64));
    for (std::int64_t size = 1; size <= 64; ++size) {
      Measurement measurement{size, 0, 0, {{0, {1e-6 * static_cast<double>(size)}}, {1, {20e-6}}}};
      measurement.readings[1].gpu_state = GpuState{.core_mhz = 1900 - static_cast<int>(size),
                                                   .throttled = from <= size && size <= to};
      run.add(measurement);
    }
    return shell("breakeven report " + directory.write("run.jsonl", serialize_run(run))).out;
  };
  const std::string tiny = report_with_throttling(1, 3);
  EXPECT_THAT(tiny, HasSubstr("Throttled DGEMM d,d,d at 3 sizes from 1 to 3: power or heat held "
                              "the card as low as 1897 MHz"));
  EXPECT_THAT(tiny, ::testing::Not(HasSubstr("card throttled")));
  EXPECT_THAT(report_with_throttling(20, 22), HasSubstr("card throttled"));
}

TEST(Format, KeepThreeDigitsAndPickTheUnit) {
  EXPECT_THAT((std::vector{format_number(0.012345), format_number(9.996), format_number(51234)}),
              ElementsAre("0.0123", "10.0", "51200"));
  EXPECT_THAT((std::vector{format_seconds(9.997e-4), format_seconds(1.23e-5), format_bytes(1536)}),
              ElementsAre("1.00 ms", "12.3 µs", "1.50 KiB"));
}

}  // namespace
}  // namespace breakeven::test
