#include "tests/support/simulated_machine.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numbers>

#include "core/analysis/points.hpp"
#include "core/analysis/statistics.hpp"
#include "core/analysis/thresholds.hpp"
#include "core/measure/engine.hpp"
#include "core/measure/recorded_instance.hpp"
#include "core/planning/plan_expansion.hpp"

namespace breakeven::test {
namespace {

constexpr std::int64_t simulated_top = 2048;

/// The residual of each measured log time from the median of its neighbors.
std::vector<double> real_residuals(std::string_view device) {
  std::vector<double> logs;
  std::ifstream file(BREAKEVEN_TEST_DATA "/gpu-blob-dgemm.csv");
  for (std::string line; std::getline(file, line);) {
    const std::vector<std::string> cells = split(line, ',');
    if (cells[0] == device && std::stoi(cells[2]) >= 40)
      logs.push_back(-std::log(std::stod(cells.back())));
  }
  std::vector<double> residuals;
  for (auto middle = logs.begin() + 7; middle + 7 < logs.end(); ++middle) {
    residuals.push_back(*middle - median({middle - 7, middle + 8}));
  }
  return residuals;
}

class SimulatedInstance final : public BenchmarkInstance {
 public:
  SimulatedInstance(SimulatedMachine& machine, const Series& series, std::int64_t size)
      : machine_(machine), series_(series), size_(size) {}

  PointVerification verify() override {
    sample();
    return machine_.is_wrong(series_, size_)
               ? PointVerification{VerificationStatus::failed, "wrong"}
               : PointVerification{VerificationStatus::passed};
  }
  double sample() override {
    return machine_.sample(series_.on_gpu(), size_, series_.reuse.value_or(1));
  }

 private:
  SimulatedMachine& machine_;
  const Series& series_;
  std::int64_t size_;
};

/// The CPU of `machine` against the GPU of `recording`.
class RecordedTarget final : public BenchmarkTarget {
 public:
  RecordedTarget(SimulatedMachine& machine, const Run& recording)
      : machine_(machine), recording_(recording) {}

  std::unique_ptr<BenchmarkInstance> create_instance(const Series& series,
                                                     std::int64_t size) override {
    return series.on_gpu() ? make_recorded_instance(&recording_, series, size)
                           : machine_.create_instance(series, size);
  }
  double now() override { return machine_.now(); }
  void idle() override { machine_.idle(); }

 private:
  SimulatedMachine& machine_;
  const Run& recording_;
};

/// Whether the plotted points alone contradict the verdict of `threshold`.
bool is_contradicted(const Run& run, const Threshold& threshold) {
  const auto is_gpu_faster = [&run](std::int64_t size) {
    return compute_point(run, 1, size).seconds * min_significant_speedup <=
           compute_point(run, 0, size).seconds;
  };
  if (threshold.verdict == Verdict::undecided) return false;
  if (is_gpu_faster(threshold.top) != (threshold.verdict == Verdict::offload)) return true;
  if (threshold.verdict == Verdict::stay) return false;
  const auto above = run.measurements(1).lower_bound(threshold.size);
  return !is_gpu_faster(above->first) ||
         (above != run.measurements(1).begin() && is_gpu_faster(std::prev(above)->first));
}

SimulatedMachine machine_in(const Scenario& scenario, std::uint64_t seed) {
  std::mt19937_64 random(~seed);
  const auto between = [&random](double low, double high) {
    return std::exp(std::uniform_real_distribution(std::log(low), std::log(high))(random));
  };
  const double crossing = between(30, 400);
  const SimulatedMachine::Curve gpu = gpu_crossing_at(crossing, between(1, 3));
  // From size `cliff` on, the CPU is slower by `cliff_height`. From `dip` to `dip_end`, the GPU is
  // slower than the CPU again.
  const double cliff = crossing * between(0.6, 1.2);
  const double cliff_height = scenario.cliffs ? between(1.3, 3) : 1;
  const double dip = crossing * between(1.3, 2);
  const double dip_end = dip * between(1.3, 1.8);
  const double dip_depth = between(1.15, 2);
  const auto cpu = [=](double size) {
    return plain_cpu(size) * (size >= cliff ? cliff_height : 1);
  };
  const auto dipping_gpu = [=](double size) {
    return size >= dip && size < dip_end ? cpu(size) * dip_depth : gpu(size);
  };
  return {cpu, scenario.dips ? dipping_gpu : gpu, scenario.noise_model, seed};
}

}  // namespace

SimulatedMachine::SimulatedMachine(Curve cpu, Curve gpu, NoiseModel noise_model, std::uint64_t seed)
    : curves_{std::move(cpu), std::move(gpu)},
      noise_model_(noise_model),
      random_(seed),
      noise_indices_{random_(), random_()} {}

std::unique_ptr<BenchmarkInstance> SimulatedMachine::create_instance(const Series& series,
                                                                     std::int64_t size) {
  return std::make_unique<SimulatedInstance>(*this, series, size);
}

double SimulatedMachine::sample(bool on_gpu, std::int64_t size, std::int64_t calls) {
  static const std::array residuals{real_residuals("cpu"), real_residuals("gpu_offloadOnce")};
  const std::size_t side = on_gpu ? 1 : 0;
  const double memory = std::exp(drift_clock_ - clock_);
  for (double& drift_state : drift_states_)
    drift_state = memory * drift_state + std::sqrt(1 - memory * memory) * normal_(random_);
  drift_clock_ = clock_;

  double disturbance = noise_model_.noise * normal_(random_) +
                       noise_model_.drift * drift_states_[side] +
                       noise_model_.shared_drift * drift_states_[2];
  if (noise_model_.real_noise)
    disturbance += residuals[side][noise_indices_[side]++ % residuals[side].size()];
  if (std::bernoulli_distribution(noise_model_.spikes)(random_)) {
    disturbance += std::uniform_real_distribution(std::numbers::ln2, std::log(20.0))(random_);
  }
  if (noise_model_.stall_fractions[side] > 0 &&
      std::bernoulli_distribution(noise_model_.stall_fractions[side])(random_))
    disturbance += std::log(noise_model_.stall_slowdown);
  const double seconds = curves_[side](static_cast<double>(size)) * std::exp(disturbance);
  // As on real hardware, short iterations are repeated and warmed up.
  const double iteration_seconds = seconds * static_cast<double>(calls);
  clock_ += iteration_seconds < 0.01 ? 2 * std::max(iteration_seconds, 30e-6) : iteration_seconds;
  return seconds;
}

std::int64_t SimulatedMachine::true_threshold(std::int64_t top) const {
  std::int64_t start = top;
  for (std::int64_t size = top; size >= 1; --size) {
    const double speedup =
        curves_[0](static_cast<double>(size)) / curves_[1](static_cast<double>(size));
    if (speedup < 1 / min_significant_speedup) break;
    if (speedup > min_significant_speedup) start = size;
  }
  return start;
}

double plain_cpu(double size) { return 1e-7 + 2 * size * size * size / 100e9; }

SimulatedMachine::Curve gpu_crossing_at(double crossing, double slope) {
  return [=](double size) {
    const double lead = 4 * std::tanh(slope * std::log(size / crossing) / 4);
    return plain_cpu(size) / min_significant_speedup / std::exp(lead);
  };
}

RunHeader make_pair_header(std::int64_t top) {
  const Plan plan{.sizes = {.low = 1, .high = top}, .modes = {TransferMode::always}};
  return {.plan = plan, .series = expand_series(plan, 1)};
}

Run run_on(BenchmarkTarget& target, const RunHeader& header) {
  Run run(header);
  RunControl run_control;
  run_engine(run, target, run_control, [&run](const Event& event) { run.add(event); });
  return run;
}

std::span<const Scenario> get_scenarios() {
  static constexpr auto all = std::to_array<Scenario>({
      {"noise", {.noise = 0.05}},
      {"spikes", {.noise = 0.05, .spikes = 0.08}},
      {"drift", {.noise = 0.05, .drift = 0.07, .shared_drift = 0.2}},
      {"cliffs", {.noise = 0.05}, true},
      {"crossings", {.noise = 0.05}, false, true},
      {"real_noise", {.real_noise = true}},
      {"everything",
       {.real_noise = true, .spikes = 0.03, .drift = 0.05, .shared_drift = 0.2},
       true,
       true},
  });
  return all;
}

Coverage coverage_in(const Scenario& scenario, int trials, int first_seed) {
  Coverage coverage;
  std::vector<double> widths;
  for (int seed = first_seed; seed < first_seed + trials; ++seed) {
    SimulatedMachine machine = machine_in(scenario, seed);
    const std::int64_t truth = machine.true_threshold(simulated_top);
    const Threshold found =
        compute_threshold(run_on(machine, make_pair_header(simulated_top)), 1).value();
    if (found.verdict == Verdict::offload && found.low <= truth && truth <= found.high)
      ++coverage.held;
    widths.push_back(found.verdict == Verdict::offload
                         ? static_cast<double>(found.high - found.low) / static_cast<double>(truth)
                         : HUGE_VAL);
  }
  coverage.median_width = median(widths);
  return coverage;
}

VerdictCounts count_verdicts(Sampling sampling, int trial_count, int first_seed) {
  constexpr std::int64_t max_size = 1024;
  VerdictCounts counts;
  for (int seed = first_seed; seed < first_seed + trial_count; ++seed) {
    std::mt19937_64 random(~static_cast<std::uint64_t>(seed));
    const auto draw_log_uniform = [&random](double low, double high) {
      return std::exp(std::uniform_real_distribution(std::log(low), std::log(high))(random));
    };
    const double crossover = draw_log_uniform(30, 300);
    const SimulatedMachine::Curve gpu = gpu_crossing_at(crossover, draw_log_uniform(1, 3));
    NoiseModel noise_model{.noise = draw_log_uniform(0.02, 0.1),
                           .drift = 0.02,
                           .stall_slowdown = draw_log_uniform(3, 50)};
    if (seed % 3 < 2) noise_model.stall_fractions[seed % 3] = draw_log_uniform(0.03, 0.3);
    SimulatedMachine machine(plain_cpu, gpu, noise_model, seed);

    RunHeader header = make_pair_header(max_size);
    header.plan.one_sample = sampling == Sampling::one_sample;
    if (sampling != Sampling::searched && (sampling != Sampling::recorded || seed % 2 == 0))
      header.plan.sizes.step = std::llround(draw_log_uniform(1, 256));
    Run run = run_on(machine, header);
    if (sampling == Sampling::recorded) {
      header.plan.sizes = {.high = run.measurements(1).rbegin()->first};
      header.series[1].origin = DataSource::recorded;
      RecordedTarget target(machine, run);
      run = run_on(target, header);
    }

    const Threshold threshold = compute_threshold(run, 1).value();
    const std::int64_t expected = machine.true_threshold(max_size);
    if (threshold.verdict == Verdict::offload && threshold.low <= expected &&
        expected <= threshold.high)
      ++counts.covered;
    if (threshold.verdict == Verdict::undecided) ++counts.undecided;
    if (is_contradicted(run, threshold)) ++counts.contradicted;
  }
  return counts;
}

int false_offloads_in(const Scenario& scenario, int trials, int first_seed) {
  int offloads = 0;
  for (int seed = first_seed; seed < first_seed + trials; ++seed) {
    const std::int64_t top = 16 << (seed % 8);
    SimulatedMachine machine(plain_cpu, plain_cpu, scenario.noise_model, seed);
    if (compute_threshold(run_on(machine, make_pair_header(top)), 1)->verdict == Verdict::offload)
      ++offloads;
  }
  return offloads;
}

}  // namespace breakeven::test
