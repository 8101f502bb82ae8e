
#include <algorithm>
#include <format>
#include <map>
#include <numeric>
#include <random>

#include "core/analysis/cost_model.hpp"
#include "core/analysis/points.hpp"
#include "core/analysis/statistics.hpp"
#include "core/planning/calibration.hpp"
#include "core/util/strings.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/support/hardware_runs.hpp"

namespace breakeven::bench {
namespace {

struct AdviceSample {
  std::vector<double> errors;  ///< The CPU's, then the GPU's.
  double regret = 0;
  bool is_close = false;
};

AdviceSample try_advice(const CostModel& model, const std::string& workload,
                        const AdviceQuery& question) {
  const OffloadAdvice advice = model.advise(question);
  const Run run = test::measured({.workloads = {workload},
                                  .shapes = {join(question.dims, ",")},
                                  .reuse = {question.reuse},
                                  .hosts = {question.host},
                                  .passes = 0});
  AdviceSample trial;
  std::map<TransferMode, double> measured;
  for (SeriesId id = 0; id < run.header().series.size(); ++id) {
    const Point point = compute_points(run, id).at(0);
    if (point.check != VerificationStatus::passed) throw std::runtime_error(point.fault);
    const TransferMode mode = run.series(id).mode;
    measured[mode] = point.seconds;
    for (const auto& [route, seconds] : advice.expectations) {
      if (route->series.mode == mode) trial.errors.push_back(std::abs(seconds / point.seconds - 1));
    }
  }
  const double gpu = std::min(measured[TransferMode::once], measured[TransferMode::always]);
  trial.regret = measured[(advice.should_offload() ? advice.gpu : advice.cpu).route->series.mode] /
                     std::min(gpu, measured[TransferMode::cpu]) -
                 1;
  trial.is_close = std::abs(std::log2(gpu / measured[TransferMode::cpu])) < 1;
  return trial;
}

}  // namespace

void advice_accuracy() {
  const Run calibration = test::measured(calibration_plan());
  score("Calibration", std::format("{:.1f} s", calibration.seconds()), "", "30 s",
        calibration.seconds() <= 30);
  const std::map<std::string, CostModel> models{{"gemm", {calibration, "gemm", Precision::fp64}},
                                                {"gemv", {calibration, "gemv", Precision::fp64}}};

  std::mt19937 random(2);
  const auto up_to = [&random](double low, double high) {
    return std::llround(
        std::exp(std::uniform_real_distribution(std::log(low), std::log(high))(random)));
  };
  std::vector<double> errors;
  std::vector<double> cpu_errors;
  std::vector<double> regrets;
  // Draws problems until 100 have CPU and GPU times within 2x of each other, and 100 do not.
  for (std::array<int, 2> kept{}; regrets.size() < 200;) {
    const std::string workload = random() % 2 == 0 ? "gemm" : "gemv";
    AdviceQuery question{{up_to(8, 3000), up_to(8, 3000)},
                         up_to(1, 64),
                         random() % 2 == 0 ? HostMemoryKind::pinned : HostMemoryKind::pageable};
    if (workload == "gemm") question.dims.push_back(up_to(8, 3000));
    const AdviceSample trial = try_advice(models.at(workload), workload, question);
    if (++kept[trial.is_close ? 1 : 0] > 100) continue;
    errors.insert(errors.end(), trial.errors.begin(), trial.errors.end());
    cpu_errors.push_back(trial.errors.front());
    regrets.push_back(trial.regret);
  }
  std::ranges::sort(regrets);
  const double mean =
      std::accumulate(regrets.begin(), regrets.end(), 0.0) / static_cast<double>(regrets.size());
  score("Predicted time, median error",
        std::format("{:.1f}% (the CPU's alone: {:.1f}%)", 100 * median(errors),
                    100 * median(cpu_errors)),
        "", "15%", median(errors) <= 0.15);
  score("Cost of following the advice",
        std::format("mean {:.1f}%, 95th percentile {:.1f}%", 100 * mean,
                    100 * quantile(regrets, 0.95)),
        "The best choice", "5% and 25%", mean <= 0.05 && quantile(regrets, 0.95) <= 0.25);
}

}  // namespace breakeven::bench
