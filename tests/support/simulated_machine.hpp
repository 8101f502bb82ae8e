#pragma once

#include <array>
#include <functional>
#include <random>
#include <string_view>

#include "core/measure/benchmark_target.hpp"
#include "core/model/run.hpp"
#include "core/model/threshold.hpp"

namespace breakeven::test {

/// Timing noise of a simulated machine, independent for the CPU and the GPU unless stated.
struct NoiseModel {
  double noise = 0;         ///< Standard deviation of a sample's log time.
  bool real_noise = false;  ///< Replays the noise of a real GPU host.
  double spikes = 0;        ///< Fraction of samples that take 2 to 20 times as long.
  double drift = 0;         ///< Standard deviation of a drift with a correlation time of 1 s.
  double shared_drift = 0;  ///< The same for a drift that the CPU and the GPU share.
  /// For the CPU and the GPU, the fraction of samples that take `stall_slowdown` times as long.
  std::array<double, 2> stall_fractions{};
  double stall_slowdown = 1;
};

/// A CPU and a GPU with known true times, on a simulated clock.
class SimulatedMachine : public BenchmarkTarget {
 public:
  using Curve = std::function<double(double size)>;

  SimulatedMachine(Curve cpu, Curve gpu, NoiseModel noise_model = {}, std::uint64_t seed = 1);

  std::unique_ptr<BenchmarkInstance> create_instance(const Series& series,
                                                     std::int64_t size) override;
  double now() override { return clock_; }
  void idle() override { clock_ += 0.01; }

  double sample(bool on_gpu, std::int64_t size, std::int64_t calls);
  /// The start of the last size range within `1..top` in which the GPU is faster.
  std::int64_t true_threshold(std::int64_t top) const;

  /// Returns whether a point fails verification.
  std::function<bool(const Series&, std::int64_t)> is_wrong = [](const Series&, std::int64_t) {
    return false;
  };

 private:
  std::array<Curve, 2> curves_;
  NoiseModel noise_model_;
  std::mt19937_64 random_;
  std::normal_distribution<double> normal_;
  std::array<double, 3> drift_states_{};
  std::array<std::size_t, 2> noise_indices_{};
  double clock_ = 0;
  double drift_clock_ = -1e9;
};

/// DGEMM on a CPU of 100 GFLOP/s.
double plain_cpu(double size);
/// A GPU whose speedup over `plain_cpu` grows as size to the power of `slope`, with the crossover
/// at size `crossing`.
SimulatedMachine::Curve gpu_crossing_at(double crossing, double slope = 2);

/// Square DGEMM from 1 to `top`, on the CPU (series 0) and in mode `always` (series 1).
RunHeader make_pair_header(std::int64_t top);
Run run_on(BenchmarkTarget& target, const RunHeader& header);

/// A family of machines, one for each seed.
struct Scenario {
  std::string_view name;
  NoiseModel noise_model;
  bool cliffs = false;
  bool dips = false;  ///< The GPU is faster, then slower again, then faster at all larger sizes.
};
std::span<const Scenario> get_scenarios();

struct Coverage {
  int held = 0;
  double median_width = 0;  ///< Of the interval, relative to the true crossover.
};
Coverage coverage_in(const Scenario& scenario, int trials, int first_seed = 0);
enum class Sampling { searched, stepped, one_sample, recorded };

struct VerdictCounts {
  int covered = 0;  ///< The interval contains the true crossover.
  int undecided = 0;
  int contradicted = 0;  ///< The plotted points at the threshold disagree with the verdict.
};

/// Machines with a random crossover and step, whose CPU or GPU stalls in up to 30% of its samples.
VerdictCounts count_verdicts(Sampling sampling, int trial_count, int first_seed);

/// The number of `trials` in which identical CPU and GPU timings give the verdict `offload`.
int false_offloads_in(const Scenario& scenario, int trials, int first_seed = 0);

}  // namespace breakeven::test
