#include <filesystem>
#include <format>
#include <map>
#include <ranges>

#include "core/analysis/points.hpp"
#include "core/analysis/thresholds.hpp"
#include "core/io/offload_header.hpp"
#include "core/io/run_file.hpp"
#include "core/planning/plan_expansion.hpp"
#include "core/report/format.hpp"
#include "core/util/strings.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/process.hpp"

namespace breakeven::test {
namespace {

Run read_recording(const std::string& name) {
  return read_run(std::filesystem::path(BREAKEVEN_RECORDING).replace_filename(name + ".jsonl"));
}

/// Compiles `header`, and returns its decision for each line of `queries` ("M N K REUSE PINNED"):
/// `g` for the GPU, `c` for the CPU, and `?` for not measured.
std::string query_header(const std::string& header, const std::string& routine,
                         const std::string& queries) {
  const TemporaryDirectory directory;
  directory.write("queries", queries);
  directory.write("main.c", header + std::format(R"(#include <stdio.h>
int main(void) {{
  double m, n, k, reuse;
  int pinned;
  while (scanf("%lf %lf %lf %lf %d", &m, &n, &k, &reuse, &pinned) == 5)
    putchar("?cg"[1 + breakeven_decide(BREAKEVEN_{}, m, n, k, reuse, pinned)]);
}})",
                                                 routine));
  const ProcessResult finished = shell_in(directory, "cc main.c && ./a.out <queries");
  EXPECT_EQ(finished.status, 0) << finished.err;
  return finished.out;
}

/// By routine and query, the time of the fastest GPU mode that transfers, over that of the CPU.
std::map<std::string, std::map<std::string, double>> compute_gpu_slowdowns(const Run& run) {
  std::map<std::string, std::map<std::string, double>> slowdowns;
  for (SeriesId id = 0; id < run.header().series.size(); ++id) {
    const Series& series = run.series(id);
    if (series.mode != TransferMode::once) continue;
    const SeriesId baseline = find_baseline(run, id).value();
    const SeriesId always = *std::ranges::find_if(run.get_problem_series(id), [&](SeriesId other) {
      return run.series(other).mode == TransferMode::always &&
             run.series(other).host == series.host;
    });
    for (Point& point : compute_points(run, id)) {
      if (!run.measurements(baseline).contains(point.size)) continue;
      if (run.measurements(always).contains(point.size))
        point.seconds = std::min(point.seconds, compute_point(run, always, point.size).seconds);
      point.dims.resize(3, 1);
      const std::string query = std::format("{} {} {:d}\n", join(point.dims, " "), *series.reuse,
                                            series.host == HostMemoryKind::pinned);
      slowdowns[format_routine(series.problem)][query] =
          point.seconds / compute_point(run, baseline, point.size).seconds;
    }
  }
  return slowdowns;
}

TEST(ExportedHeader, NoBundledRunOffloadsWhatIsTwiceAsSlowOnTheGpu) {
  const auto slowdowns = compute_gpu_slowdowns(read_run(BREAKEVEN_RECORDING));
  int offload_count = 0;
  for (const auto& file : std::filesystem::directory_iterator(
           std::filesystem::path(BREAKEVEN_RECORDING).parent_path())) {
    const auto run = read_run(file);
    if (compute_thresholds(run).empty()) continue;
    const std::string header = export_header(run).files.at("");
    for (const auto& [routine, by_query] : slowdowns) {
      if (!header.contains("case BREAKEVEN_" + routine + ":")) continue;
      const std::string decisions =
          query_header(header, routine, join(by_query | std::views::keys, ""));
      ASSERT_EQ(decisions.size(), by_query.size());
      for (std::size_t index = 0; const auto& [query, slowdown] : by_query) {
        if (decisions[index++] != 'g') continue;
        ++offload_count;
        EXPECT_LE(slowdown, 2) << file.path().stem() << ' ' << routine << ' ' << query;
      }
    }
  }
  EXPECT_GT(offload_count, 3000);
}

TEST(ExportedHeader, TellsAFasterCpuFromWhatWasNotMeasured) {
  const ExportResult header = export_header(read_recording("precisions"));
  EXPECT_EQ(query_header(header.files.at(""), "DGEMM",
                         "900 900 900 8 1  4 4 4 8 1  900 900 900 8 0  96 6 6 8 1  81 32 32 8 1  "
                         "200000 200000 200000 8 1"),
            "gc???c");
  EXPECT_THAT(header.warnings, ElementsAre(HasSubstr("--host pageable")));
  EXPECT_THAT(header.files.at(""), testing::AllOf(HasSubstr("beta=0"), HasSubstr("transa=")));
}

TEST(AdviceLimits, AnUnmeasuredAspectRatioIsNeverOffloaded) {
  const CostModel model(read_recording("precisions"), "gemm", Precision::fp64);
  EXPECT_FALSE(model.advise({{81, 32, 32}, 8, HostMemoryKind::pinned}).should_offload());
  const OffloadAdvice advice = model.advise({{2000, 500, 500}, 8, HostMemoryKind::pinned});
  EXPECT_EQ(advice.verdict, Verdict::undecided);
  EXPECT_EQ(advice.break_even, std::nullopt);
  EXPECT_THAT(advice.caveats, ElementsAre(HasSubstr("outside what was measured")));
}

TEST(AdviceLimits, OperandsMustFitInTheGpusMemory) {
  const CostModel model(read_recording("precisions"), "gemm", Precision::fp64);
  // 118 GB and 154 GB, of the H200's 150 GB.
  EXPECT_TRUE(model.advise({{70000, 70000, 70000}, 8, HostMemoryKind::pinned}).should_offload());
  const OffloadAdvice advice = model.advise({{80000, 80000, 80000}, 8, HostMemoryKind::pinned});
  EXPECT_EQ(advice.verdict, Verdict::stay);
  EXPECT_TRUE(advice.exceeds_gpu_memory);
}

TEST(ScilibExport, SelectsTheCopyingModeAndCountsItsUploadOfTheOutput) {
  const Plan plan{.sizes = parse_sizes("100,200,400"),
                  .modes = {TransferMode::always},
                  .hosts = {HostMemoryKind::pageable}};
  breakeven::Run run({.plan = plan, .series = expand_series(plan, 1)});
  for (const auto& [size, cpu_seconds] : {std::pair{100, 0.1}, {200, 1.3}, {400, 9.0}}) {
    for (int pass = 0; pass < 12; ++pass) {
      run.add(Measurement{
          size,
          pass,
          0,
          {{0, std::vector(5, cpu_seconds)},
           {.series = 1, .samples = std::vector(5, 1.0), .split = TimeBreakdown{.upload = 0.8}}}});
    }
  }
  ASSERT_LT(compute_threshold(run, 1)->size, 200);
  // With C's upload the GPU takes 1.4 s, and loses at size 200.
  EXPECT_THAT(export_scilib(run).files.at(""),
              HasSubstr("export SCILIB_OFFLOAD_MODE=1\nexport SCILIB_MATRIX_OFFLOAD_SIZE=400\n"));
}

}  // namespace
}  // namespace breakeven::test
