
#include <algorithm>

#include <format>
#include <map>
#include <sstream>

#include "core/analysis/statistics.hpp"
#include "core/analysis/thresholds.hpp"
#include "core/io/run_file.hpp"
#include "core/io/run_loader.hpp"
#include "core/report/format.hpp"
#include "core/util/units.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/support/hardware_runs.hpp"
#include "tests/support/process.hpp"

namespace breakeven::bench {
namespace {

constexpr std::string_view suite =
    "--workload gemm,gemv --precision fp32,fp64 --shape all --reuse 8 --modes once,always";

/// GPU-BLOB at 9e12fa5 without its unified mode, `-i 8 -d 1024`. It is not run here.
constexpr std::string_view gpu_blob_time = "GPU-BLOB: 317 s";

struct ResourceUsage {
  double seconds = 0;
  double peak_bytes = 0;
};

/// A child inherits its parent's peak memory, so `command` runs under a new parent process.
ResourceUsage cost_of(const std::string& command) {
  const test::ProcessResult finished =
      test::shell(std::format(R"(breakeven-bench measure "{}")", command));
  if (finished.status != 0) throw std::runtime_error(finished.err);
  ResourceUsage cost;
  std::istringstream(finished.out) >> cost.seconds >> cost.peak_bytes;
  return cost;
}

/// Runs `breakeven run` with `flags` in a separate process.
std::pair<ResourceUsage, Run> run_command(const std::string& flags) {
  const test::TemporaryDirectory scratch;
  const std::string file = scratch / "run.jsonl";
  const ResourceUsage cost = cost_of(std::format("breakeven run {} --output '{}'", flags, file));
  return {cost, read_run(file)};
}

void time_suite(int top, double target) {
  const auto [cost, run] = run_command(std::format("{} --sizes 1..{}", suite, top));
  const std::vector<Point> points = test::all_points(run);
  const bool sound = std::ranges::all_of(points, [](const Point& point) {
    return point.check == VerificationStatus::passed && point.samples >= 5;
  });
  const auto skips = std::ranges::count_if(
      run.events(), [](const Event& event) { return std::holds_alternative<SkippedPoint>(event); });
  score(std::format("28 problems, 1..{}", top),
        std::format("{:.1f} s, {} points, {} skipped", cost.seconds, points.size(), skips),
        top == 1024 ? gpu_blob_time : "", std::format("{} s, all checked", target),
        cost.seconds <= target && sound && skips == 0);

  const double cuda = cost_of(std::format("breakeven-bench occupy-cuda {}", top)).peak_bytes;
  const double operands = 3.0 * sizeof(double) * top * top;
  score("Its peak host memory, over CUDA's", format_bytes(cost.peak_bytes - cuda),
        "CUDA alone: " + format_bytes(cuda), std::format("under {}", format_bytes(2 * operands)),
        cost.peak_bytes - cuda < 2 * operands);
}

using ThresholdsByName = std::map<std::string, std::vector<Threshold>>;

void collect_square_gemm(const Run& run, ThresholdsByName& found) {
  for (const Threshold& threshold : compute_thresholds(run)) {
    const Series& series = run.series(threshold.candidate);
    if (series.problem.shape.text() != "d,d,d") continue;
    found[std::format("{} {}", format_routine(series.problem), get_name(series.mode))].push_back(
        threshold);
  }
}

void score_repeats(const std::string& name, const std::vector<Threshold>& runs,
                   const Threshold& dense) {
  std::vector<double> sizes;
  std::vector<double> widths;
  for (const Threshold& threshold : runs) {
    sizes.push_back(static_cast<double>(threshold.size));
    widths.push_back(static_cast<double>(threshold.high) / static_cast<double>(threshold.low));
  }
  const auto holding = [&runs](double size) {
    return std::ranges::count_if(runs, [size](const Threshold& threshold) {
      return static_cast<double>(threshold.low) <= size &&
             size <= static_cast<double>(threshold.high);
    });
  };
  const auto [minimum, maximum] = std::ranges::minmax_element(sizes);
  score(name + ", estimates",
        std::format("{} to {}, {:.2f}x", *minimum, *maximum, *maximum / *minimum),
        name == "DGEMM always" ? "GPU-BLOB: 1.7x" : "", "1.15x", *maximum <= 1.15 * *minimum);
  const auto dense_size = static_cast<double>(dense.size);
  score("Intervals that hold the median; the dense sweep's",
        std::format("{}; {}", holding(median(sizes)), holding(dense_size)),
        std::format("{}; {}", median(sizes), dense.size), "9 of 10",
        holding(median(sizes)) >= 9 && holding(dense_size) >= 9);
  score("Median high/low", std::format("{:.2f}", median(widths)), "", "1.3", median(widths) <= 1.3);
}

}  // namespace

void suite_speed() {
  time_suite(1024, 10);
  time_suite(4096, 45);
}

void blob_speed() {
  const test::TemporaryDirectory scratch;
  const ResourceUsage cost = cost_of("breakeven blob -i 8 -d 1024 -o " + scratch / "files");
  score("blob -i 8 -d 1024",
        std::format("{:.1f} s, {} rows", cost.seconds,
                    test::all_points(open_run(scratch / "files")).size()),
        gpu_blob_time, "90 s", cost.seconds <= 90);
}

void repeatability() {
  ThresholdsByName repeats;
  ThresholdsByName dense;
  std::vector<double> seconds;
  for (int i = 0; i < 10; ++i) {
    const auto [cost, run] = run_command(std::format("{} --sizes 1..1024", suite));
    seconds.push_back(cost.seconds);
    collect_square_gemm(run, repeats);
    if (i == 4) {
      collect_square_gemm(
          run_command("--precision fp32,fp64 --modes once,always --sizes 1..512 --step 1").second,
          dense);
    }
  }
  const double slowest = *std::ranges::max_element(seconds);
  score("Ten runs of 1..1024",
        std::format("median {:.1f} s, slowest {:.1f} s", median(seconds), slowest), gpu_blob_time,
        "10 s", slowest <= 10);
  for (const auto& [name, runs] : repeats) score_repeats(name, runs, dense.at(name).front());
}

}  // namespace breakeven::bench
