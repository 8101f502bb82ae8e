#include "tests/support/synthetic_survey.hpp"

#include <format>
#include <random>

#include "core/cluster/survey_coordinator.hpp"
#include "core/planning/plan_expansion.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven::test {

Run SyntheticCluster::survey() const {
  RunHeader header{.plan = survey_plan(), .taken = {.machine = {.cpu = {.name = "Simulated"}}}};
  const std::vector<Series> own = expand_series(header.plan, 16);
  for (int node = 0; node < nodes; ++node) {
    const DeviceLocation member{std::format("n{:04}", node), node, "0000:3b:00.0"};
    for (const Series& series : own) member.sign(header.series.emplace_back(series).problem);
  }
  std::mt19937_64 random(seed);
  std::normal_distribution<double> normal;
  std::uniform_real_distribution<double> uniform;
  std::vector<double> talents(header.series.size());
  for (double& talent : talents) talent = std::exp(variety * normal(random));

  Run run(header);
  const auto reading_at = [&](SeriesId id, std::int64_t size) {
    const Series& series = run.series(id);
    double seconds = compute_operation_counts(series, size).flops /
                     (series.on_gpu() ? 5e12 : 5e11) * talents[id] *
                     std::exp(noise * normal(random));
    if (slowdown) seconds *= slowdown(get_device_location(series), size);
    if (uniform(random) < spikes) seconds *= 1 + 2 * uniform(random);
    SeriesSamples reading{.series = id, .check = VerificationStatus::passed};
    for (int sample = 0; sample < 5; ++sample)
      reading.samples.push_back(std::round(1e9 * seconds * std::exp(0.01 * normal(random))) / 1e9);
    return reading;
  };
  for (int round = 0; round < header.plan.passes; ++round) {
    for (SeriesId first = 0; first < header.series.size(); first += own.size()) {
      for (const std::int64_t size : header.plan.sizes.list) {
        Measurement measurement{size, round, 1.0 + round};
        for (SeriesId id = first; id < first + own.size(); ++id)
          measurement.readings.push_back(reading_at(id, size));
        run.add(std::move(measurement));
      }
    }
  }
  run.add(RunEnd{Outcome::complete, run.seconds()});
  return run;
}

}  // namespace breakeven::test
