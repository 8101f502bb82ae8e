
#include <algorithm>
#include <format>
#include <sstream>

#include "core/analysis/points.hpp"
#include "core/analysis/statistics.hpp"
#include "core/io/run_file.hpp"
#include "core/model/error.hpp"
#include "core/util/strings.hpp"
#include "core/util/units.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/support/hardware_runs.hpp"
#include "tests/support/process.hpp"
#include "tests/support/synthetic_survey.hpp"

namespace breakeven::bench {
namespace {

constexpr int rank_threads = 4;

bool can_launch() {
  const bool can = test::shell("command -v mpirun && command -v breakeven-bare-comm").status == 0 &&
                   test::runner().machine().cpu.usable_cores >= 2 * rank_threads;
  if (!can) mention("Skipped", std::format("it needs Open MPI and {} cores", 2 * rank_threads));
  return can;
}

test::ProcessResult on_two_ranks(int threads, const std::string& command) {
  test::ProcessResult job = test::shell(
      std::format("mpirun --allow-run-as-root -np 2 --map-by slot:PE={} {}", threads, command));
  if (job.status != 0) throw MeasurementError(std::format("{} failed: {}", command, job.err));
  return job;
}

/// One-way time in seconds. NetPIPE reports the best of three trials.
double netpipe_seconds(std::int64_t bytes) {
  const test::TemporaryDirectory directory;
  on_two_ranks(1, std::format("NPopenmpi -l {0} -u {0} -p 0 -n {1} -o {2}", bytes,
                              10 + 100'000'000 / (bytes + 10'000), directory / "np.out"));
  double size = 0;
  double mebibits = 0;
  std::istringstream(test::read_text(directory / "np.out")) >> size >> mebibits;
  return size * 8 / (mebibits * (1 << 20));
}

Run pingpong_run(const std::string& flags) {
  const test::TemporaryDirectory directory;
  on_two_ranks(1, "breakeven comm --pattern pingpong --style masteronly --threads 1 --passes 2 " +
                      flags + " --output " + directory / "run.jsonl");
  return read_run(directory / "run.jsonl");
}

}  // namespace

void comm_suite() {
  if (!can_launch()) return;
  const test::TemporaryDirectory directory;
  const test::ProcessResult job =
      on_two_ranks(rank_threads, std::format("breakeven comm --threads {} --output {}",
                                             rank_threads, directory / "run.jsonl"));
  const Run run = read_run(directory / "run.jsonl");
  score("22 benchmarks, 2 ranks of 4 threads",
        std::format("{:.1f} s for {} points", job.seconds, test::all_points(run).size()),
        "EPCC's settings: 480 s or more", "45 s",
        job.seconds <= 45 && run.header().series.size() == 22);
}

void comm_fidelity() {
  if (!can_launch()) return;
  // Near a cache's capacity, the physical pages of a process shift its time by several percent for
  // its whole lifetime. Each sample is therefore a separate job.
  constexpr int max_jobs = 40;
  std::map<std::string, std::map<int, std::vector<double>>> ratios;
  std::string settled;
  for (int job = 0; job < max_jobs; ++job) {
    std::istringstream lines(
        on_two_ranks(rank_threads, std::format("breakeven-bare-comm {}{}", rank_threads, settled))
            .out);
    if (lines.peek() == EOF) break;
    std::string name;
    int size = 0;
    for (double ratio = 0; lines >> name >> size >> ratio;) {
      ratios[name][size].push_back(ratio);
      if (is_settled(ratios[name][size], 15, 0.04)) settled += std::format(" {}:{}", name, size);
    }
  }
  for (const auto& [name, by_size] : ratios) {
    std::vector<double> excesses;
    for (const auto& [size, turns] : by_size) excesses.push_back(100 * (median(turns) - 1));
    score(name,
          join(excesses | std::views::transform(
                              [](double excess) { return std::format("{:+.1f}%", excess); }),
               ", "),
          "A bare loop", "within 5%",
          std::ranges::all_of(excesses, [](double excess) { return std::abs(excess) <= 5; }));
  }
}

void comm_netpipe() {
  if (!can_launch()) return;
  if (test::shell("command -v NPopenmpi").status != 0)
    return mention("Skipped", "it needs NetPIPE (netpipe-openmpi)");
  const std::string sizes = "16384,262144,4194304";
  struct Times {
    std::vector<double> netpipe, untouched, touched;
  };
  std::map<std::int64_t, Times> by_size;
  for (int turn = 0; turn < 9; ++turn) {
    const Run untouched = pingpong_run("--untouched --sizes " + sizes);
    const Run touched = pingpong_run("--sizes " + sizes);
    for (const Point& point : compute_points(untouched, 0)) {
      Times& times = by_size[point.size];
      times.netpipe.push_back(netpipe_seconds(4 * point.size));
      times.untouched.push_back(point.seconds / 2);
      times.touched.push_back(compute_point(touched, 0, point.size).seconds / 2);
    }
  }
  for (const auto& [size, times] : by_size) {
    const auto bytes = static_cast<double>(4 * size);
    const auto rate = [bytes](const std::vector<double>& seconds) {
      return bytes / median(seconds) * 1e-9;
    };
    score("pingpong of " + format_bytes(bytes), std::format("{:.2f} GB/s", rate(times.untouched)),
          std::format("NetPIPE: {:.2f} GB/s", rate(times.netpipe)), "within 10%",
          std::abs(rate(times.untouched) / rate(times.netpipe) - 1) <= 0.1);
    mention("With filling and reading", std::format("{:.2f} GB/s", rate(times.touched)));
  }
}

void survey_speed() {
  const test::TemporaryDirectory directory;
  const test::SyntheticCluster cluster{
      .nodes = 1000, .variety = 0.015, .slowdown = [](const DeviceLocation& member, std::int64_t) {
        return member.rank % 400 == 217 && !member.gpu.empty() ? 1.2 + member.rank / 2000.0 : 1;
      }};
  const std::string file = directory.write("survey.jsonl", serialize_run(cluster.survey()));
  const test::ProcessResult report = test::shell("exec breakeven report " + file);
  score("`report`", format_seconds(report.seconds), "", "2 s",
        report.seconds < 2 && report.out.find("2 of 1000 cards") != std::string::npos);
  if (test::shell("command -v breakeven-gui").status != 0) return;
  const test::ProcessResult window =
      test::shell(std::format("QT_QPA_PLATFORM=offscreen exec breakeven-gui {} --screenshot {}",
                              file, directory / "window.png"));
  score("The window, from its start to a picture", format_seconds(window.seconds), "", "2 s",
        window.status == 0 && window.seconds < 2);
}

}  // namespace breakeven::bench
