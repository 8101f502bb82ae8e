#include <filesystem>
#include <format>

#include "core/io/run_file.hpp"
#include "core/report/caveats.hpp"
#include "core/report/format.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/process.hpp"
#include "tests/support/simulated_machine.hpp"

namespace breakeven::test {
namespace {

const std::string killed_run = BREAKEVEN_TEST_DATA "/offload-killed.jsonl";

TEST(Caveats, AnInterruptedRunDoesNotPassTheRegressionCheck) {
  const ProcessResult finished = shell(std::format(
      "breakeven compare {} {} --fail-on-regression",
      std::filesystem::path(BREAKEVEN_RECORDING).replace_filename("offload.jsonl").string(),
      killed_run));
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.out, HasSubstr("After: The run was interrupted"));
}

TEST(Caveats, AdviceAndExportsMentionAnInterruption) {
  const TemporaryDirectory directory;
  for (const char* command : {"advise {} --dims 8,8,8", "advise {} --dims 8,8,8 --json",
                              "export {} --format header --output -"}) {
    EXPECT_THAT(shell("breakeven " + std::vformat(command, std::make_format_args(killed_run))).out,
                HasSubstr("was interrupted"))
        << command;
  }
  EXPECT_THAT(shell_in(directory, "breakeven export " + killed_run +
                                      " --format gpu-blob --output out && breakeven report out")
                  .out,
              HasSubstr("was interrupted"));
}

TEST(Caveats, TheDirectoryOfAKilledBlobIsReportedAsInterrupted) {
  const TemporaryDirectory directory;
  EXPECT_THAT(
      shell_in(
          directory,
          "true; breakeven blob --no_gpu -d 100000 -o killed >/dev/null & "
          "until grep -qs ^cpu killed/sgemm_square_square*; do sleep 0.05; done; kill -9 $!; wait; "
          "breakeven report " +
              directory / "killed")
          .out,
      HasSubstr("was interrupted"));
  const ProcessResult complete =
      shell_in(directory, "breakeven blob --no_gpu -d 2 -o complete && breakeven report complete");
  EXPECT_EQ(complete.status, 0);
  EXPECT_THAT(complete.out, testing::Not(HasSubstr("interrupted")));
}

RunHeader make_header_with_machine() {
  RunHeader header = make_pair_header(512);
  header.series[1].host = HostMemoryKind::pageable;
  header.taken.machine = {
      .cpu = {.usable_cores = 1},
      .blas = {.library = "OpenBLAS", .kernel = "SkylakeX"},
      .gpu = GpuInfo{.name = "GeForce", .capability = "8.9", .memory_bytes = 1 << 30}};
  return header;
}

TEST(Caveats, AReplacedOpenBlasKernelIsNamedInVerdictsAdviceAndExports) {
  RunHeader header = make_header_with_machine();
  EXPECT_THAT(format_caption(header), testing::Not(HasSubstr("CORETYPE")));
  header.taken.machine.blas.default_kernel = "Prescott";
  SimulatedMachine machine(plain_cpu, gpu_crossing_at(100));
  const TemporaryDirectory directory;
  directory.write("run.jsonl", serialize_run(run_on(machine, header)));
  for (const char* command :
       {"report run.jsonl", "report run.jsonl --json", "advise run.jsonl --dims 9,9,9",
        "export run.jsonl --format header --output -", "export run.jsonl --format csv --output -",
        "export run.jsonl --format scilib --output - | grep ^export"}) {
    EXPECT_THAT(shell_in(directory, std::string("breakeven ") + command).out,
                HasSubstr("OPENBLAS_CORETYPE=SkylakeX"))
        << command;
  }
}

TEST(Caveats, ABaselineOnFewerThreadsThanCoresIsNamed) {
  RunHeader header = make_header_with_machine();
  EXPECT_TRUE(format_baseline_caveats(header).empty());
  header.taken.machine.cpu.usable_cores = 16;
  EXPECT_THAT(format_baseline_caveats(header),
              ElementsAre(HasSubstr("1 thread, of 16 usable cores")));
}

TEST(Caveats, AnFp64LossOnADesktopGpuPointsToFp32) {
  const TemporaryDirectory directory;
  for (const char* capability : {"8.9", "9.0"}) {
    RunHeader header = make_header_with_machine();
    header.taken.machine.gpu->capability = capability;
    SimulatedMachine machine(plain_cpu, gpu_crossing_at(5000));
    directory.write("run.jsonl", serialize_run(run_on(machine, header)));
    for (const char* command :
         {"breakeven report run.jsonl", "breakeven advise run.jsonl --dims 99,99,99"})
      EXPECT_EQ(shell_in(directory, command).out.contains("If FP32"), capability[0] == '8')
          << command;
  }
}

}  // namespace
}  // namespace breakeven::test
