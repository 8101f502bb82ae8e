#include <regex>

#include "core/analysis/points.hpp"
#include "core/analysis/thresholds.hpp"
#include "core/io/csv.hpp"
#include "core/io/export_formats.hpp"
#include "core/io/gpu_blob/import.hpp"
#include "core/io/plan_file.hpp"
#include "core/io/run_file.hpp"
#include "core/io/run_loader.hpp"
#include "core/report/format.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/hardware_runs.hpp"
#include "tests/support/process.hpp"

namespace breakeven::test {
namespace {

std::string real_csv() { return read_text(BREAKEVEN_TEST_DATA "/gpu-blob-dgemm.csv"); }

std::string replaced(const std::string& text, const char* pattern, const char* with) {
  return std::regex_replace(text, std::regex(pattern), with);
}

Run imported(const std::string& text) {
  return gpu_blob::run_from({gpu_blob::parse_table(text, "renamed.csv").rows});
}

const std::string two_rows = std::string(gpu_blob::heading) +
                             "cpu,dgemm,1024,64,64,1056.000,8,0.00060,112.722\n"
                             "gpu_offloadOnce,dgemm,1024,64,64,1056.000,8,0.00005,1234.567\n";

TEST(GpuBlobFiles, TheRealSquareDgemmGivesItsKnownThresholds) {
  const auto run = open_run(BREAKEVEN_TEST_DATA "/gpu-blob-dgemm.csv");
  const std::vector<Threshold> thresholds = compute_thresholds(run);
  ASSERT_EQ(thresholds.size(), 2);
  EXPECT_NEAR(static_cast<double>(thresholds[0].size), 83, 2);
  EXPECT_TRUE(thresholds[1].low < 104 && 104 < thresholds[1].high);
  EXPECT_EQ(compute_point(run, 0, 80).check, VerificationStatus::unchecked);
  EXPECT_THAT(format_series(run.series(1)), HasSubstr("(GPU-BLOB)"));
  EXPECT_THAT(format_caption(run.header()), HasSubstr("uploads the result too"));
  EXPECT_THAT(format_caption(run.header()), HasSubstr("reduced precision"));
}

TEST(GpuBlobFiles, NoiseAloneMakesNoThreshold) {
  // The real CPU's times against themselves, with the real noise of other sizes.
  const std::vector<gpu_blob::Row> rows = gpu_blob::parse_table(real_csv(), "").rows;
  std::vector<gpu_blob::Row> cpu;
  std::ranges::copy_if(rows, std::back_inserter(cpu), [](const gpu_blob::Row& row) {
    return row.mode == TransferMode::cpu && row.size > 40;
  });
  for (std::size_t shift = 1; shift < 200; ++shift) {
    gpu_blob::ImportedRows batch{cpu};
    for (std::size_t i = 0; i < cpu.size(); ++i) {
      const std::size_t other = (i + shift) % (cpu.size() - 1);
      batch.rows.push_back({cpu[i].file_spec, TransferMode::once, cpu[i].size, 8,
                            cpu[i].seconds * cpu[other].seconds / cpu[other + 1].seconds});
    }
    const Threshold threshold = compute_thresholds(gpu_blob::run_from(batch)).at(0);
    EXPECT_NE(threshold.verdict, Verdict::offload);
    EXPECT_TRUE(threshold.earlier.empty());
  }
}

TEST(GpuBlobFiles, TheColumnWithMoreDigitsGivesTheTime) {
  const auto run = imported(
      std::string(gpu_blob::heading) +
      "cpu,dgemm,2,2,2,0.094,8,0.00000,0.032\ngpu_unified,dgemm,2,2,2,0.094,8,0.02800,0.000\n");
  EXPECT_DOUBLE_EQ(compute_point(run, 0, 2).seconds, 20 / 0.032e9);
  EXPECT_DOUBLE_EQ(compute_point(run, 1, 2).seconds, 0.0035);
}

TEST(GpuBlobFiles, ReadTheSameAsSpreadsheetsSaveThem) {
  const std::string semicolons = replaced(replaced(two_rows, ",", ";"), R"(\.)", ",");
  for (const std::string& text : {
           "\xEF\xBB\xBF" + replaced(two_rows, "\n", "\r\n"),
           replaced(two_rows, ",", "\t"),
           two_rows + "Total,,,,,,,0.00065,\n",
           semicolons,
           replaced(replaced(semicolons, "1024", "1.024"), "1234", "1.234"),
           replaced(replaced(two_rows, "1024", "\"1,024\""), "0.00005", "5E-05"),
           "My results,,\n\n" + replaced(two_rows, "\n", "\n,,,\n"),
           replaced(replaced(two_rows, "Device", "Run,DEVICE"), "\n(\\w)", "\n7, $1"),
           replaced(two_rows, "([^,\n]+)", "\"$1\""),
       }) {
    EXPECT_EQ(imported(text).events(), imported(two_rows).events()) << text;
  }
  EXPECT_EQ(imported(two_rows).series(0).problem.shape.text(), "16d,d,d");
}

TEST(GpuBlobFiles, BadRowsNameTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"fpga,dgemm,1,1,1,0,8,0.1,0\n", "line 4: unknown device 'fpga'"},
      {"cpu,dgemm,1024,64\n", "ends after 4 cells"},
      {"cpu,dgemm,1024,64,64,1056.000,8,0.00060,112722\n", "do not give '112722' GFLOP/s"},
      {"cpu,dgemm,7,8,9,0,8,0.1,0\n", "7x8x9"},
  };
  for (const auto& bad : cases)
    EXPECT_THAT(get_input_error_message([&bad] { imported(two_rows + bad.first); }),
                HasSubstr(bad.second));
}

TEST(GpuBlobFiles, SeparateJobsAreOneRunAndRepeatedJobsAreTwo) {
  const TemporaryDirectory directory;
  directory.write("jobs/cpu/a.CSV", replaced(real_csv(), "gpu.*\n", ""));
  directory.write("jobs/gpu/b.csv", replaced(real_csv(), "cpu.*\n", ""));
  directory.write("again/c.csv", real_csv());
  EXPECT_EQ(open_run(directory / "jobs").events(), imported(real_csv()).events());
  EXPECT_EQ(open_runs(std::vector<std::filesystem::path>{
                          directory / "jobs/cpu", directory / "jobs/gpu", directory / "again"})
                .size(),
            2);
}

TEST(GpuBlobFiles, RowsThatRepeatAPointAreFurtherPasses) {
  const auto run = imported(two_rows + two_rows + "cpu,dgemm,16,1,1,0,8,0.1,0\n");
  ASSERT_EQ(run.events().size(), 4);
  EXPECT_EQ(run.measurement(0).size, 16);
  for (const int pass : {0, 1}) {
    EXPECT_EQ(run.measurement(1 + pass).pass, pass);
    EXPECT_EQ(run.measurement(1 + pass).readings.size(), 2);
  }
}

TEST(GpuBlobFiles, AComparisonClaimsNoFactOfTheirMachine) {
  const ProcessResult finished =
      shell("breakeven compare " BREAKEVEN_TEST_DATA "/gpu-blob-dgemm.csv " BREAKEVEN_RECORDING);
  EXPECT_THAT(
      finished.out,
      ::testing::AllOf(HasSubstr("Measured by GPU-BLOB"), HasSubstr("GPU once, pinned, reuse 8  "),
                       HasSubstr("\nAfter: "), ::testing::Not(HasSubstr("Cores"))));
}

TEST(GpuBlobFiles, AnImportExportsAndSavesWithoutLoss) {
  const auto run = imported(real_csv());
  EXPECT_EQ(parse_run(serialize_run(run)).events(), run.events());
  const ExportResult files = export_formats()[1].make(run);
  const std::vector<Point> before = all_points(run);
  const std::vector<Point> after =
      all_points(imported(files.files.at("dgemm_square_square_M=N=K.csv")));
  ASSERT_EQ(after.size(), before.size());
  for (std::size_t i = 0; i < after.size(); ++i)
    EXPECT_DOUBLE_EQ(after[i].seconds, before[i].seconds);
}

TEST(Blob, WritesItsFilesOnceAndTheyReadBackAsBreakevensOwn) {
  const TemporaryDirectory directory;
  const std::string command = "breakeven blob --no_gpu -i 3 -s 2 -d 40 -o " + directory / "out";
  ASSERT_EQ(shell(command).status, 0);
  EXPECT_EQ(shell("ls " + directory / "out/*.csv | wc -l").out, "28\n");
  const std::string tall = read_text(directory / "out/sgemv_tall-thin_vector_M=16N.csv");
  EXPECT_THAT(tall, ::testing::MatchesRegex(
                        "Device.*\ncpu,sgemv,32,2,0,0.383,3,0\\.[0-9]{5},[0-9]+\\.[0-9]{3}\n"));

  const auto run = open_run(directory / "out");
  EXPECT_EQ(run.header().series.size(), 28);
  EXPECT_EQ(run.measurements(0).size(), 39);
  EXPECT_EQ(run.header().taken.machine.blas.library, "OpenBLAS");
  EXPECT_EQ(shell(command).status, 2);
  EXPECT_EQ(read_text(directory / "out/sgemv_tall-thin_vector_M=16N.csv"), tall);
  EXPECT_EQ(shell(command + " --overwrite").status, 0);
}

TEST(ExportResult, EachSettingGetsADirectoryAndRecordedFiguresStayLabelled) {
  const TemporaryDirectory directory;
  const ProcessResult finished = shell(
      "breakeven export " BREAKEVEN_RECORDING " --format gpu-blob --output " + directory / "out");
  EXPECT_THAT(finished.err, HasSubstr("resident"));
  const auto run = open_run(directory / "out/reuse-64_pageable_threads-16");
  EXPECT_EQ(format_series(run.series(1)), "GPU once, pageable, reuse 64");
  EXPECT_THAT(format_caption(run.header()), HasSubstr("H200"));
}

TEST(ExportResult, CsvHasARowForEachPointAndTextStaysText) {
  RunHeader header = imported(two_rows).header();
  header.taken = {.machine = {.cpu = {.name = "=cmd|\"x\""}}};
  breakeven::Run run(header);
  run.add(Measurement{.size = 16, .readings = {{0, {0.5}}}});
  std::vector<std::vector<std::string>> rows;
  read_csv(export_formats()[0].make(run).files.at(""), ',',
           [&rows](Cells cells, std::size_t) { rows.emplace_back(cells.begin(), cells.end()); });
  ASSERT_EQ(rows.size(), 2);
  ASSERT_EQ(rows[1].size(), rows[0].size());
  EXPECT_EQ(rows[1][2], "16d,d,d");
  EXPECT_EQ(rows[1][14], "0.5");
  EXPECT_EQ(rows[0][23], "machine");
  EXPECT_THAT(rows[1][23], ::testing::StartsWith("'=cmd|\"x\""));
}

TEST(ExportResult, FilesAreTheSameUnderADecimalCommaLocale) {
  const auto texts = [] {
    const auto run = imported(real_csv());
    const Plan plan{.options = {{"alpha", "1.5"}}, .budget = 0.25};
    return std::tuple{serialize_run(run),
                      serialize_run(open_run(BREAKEVEN_TEST_DATA "/version-1.jsonl")),
                      serialize_plan(parse_plan(serialize_plan(plan))),
                      export_formats()[0].make(run).files, export_formats()[1].make(run).files};
  };
  const auto plain = texts();
  const TemporaryDirectory directory;
  ASSERT_EQ(shell("localedef -i de_DE -f ISO-8859-1 " + directory / "comma").status, 0);
  setenv("LOCPATH", (directory / "").c_str(), 1);
  const std::locale before = std::locale::global(std::locale("comma"));
  EXPECT_EQ(std::to_string(0.5), "0,500000");
  EXPECT_EQ(texts(), plain);
  std::locale::global(before);
}

}  // namespace
}  // namespace breakeven::test

// With LOCPATH set, glibc's setlocale and newlocale never free their copy of the search path.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer looks for this name
extern "C" const char* __lsan_default_suppressions() { return "leak:__argz_add_sep\n"; }
