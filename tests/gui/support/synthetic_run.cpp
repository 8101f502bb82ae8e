#include "tests/gui/support/synthetic_run.hpp"

#include <array>
#include <cmath>
#include <random>

#include "core/planning/plan_expansion.hpp"
#include "core/planning/size_grid.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven::test {
namespace {

/// Four pieces, each of whose phases starts as soon as its stream and its piece allow.
Timeline overlapping(const TimeBreakdown& split) {
  constexpr int tileCount = 4;
  const std::array lengths{split.upload, split.compute, split.download};
  std::array<double, 3> free{};
  Timeline timeline;
  for (int subproblem = 0; subproblem < tileCount; ++subproblem) {
    for (std::size_t phase = 0; phase < free.size(); ++phase) {
      const double start = std::max(free[phase], phase > 0 ? free[phase - 1] : 0);
      free[phase] = start + lengths[phase] / tileCount;
      timeline.push_back({static_cast<Phase>(phase), start, free[phase]});
    }
  }
  std::ranges::stable_sort(timeline, {}, &PhaseSpan::start);
  return timeline;
}

SeriesSamples exactReading(const Series& series, const OperationCounts& work) {
  if (!series.on_gpu()) {
    return {.samples = {1e-7 + std::max(work.flops / madeUpCpuFlops, work.bytes / 2e11)}};
  }
  const auto calls = static_cast<double>(series.reuse.value_or(1));
  const double link = madeUpLinkBytes / (series.host == HostMemoryKind::pageable ? 5 : 1);
  TimeBreakdown split{.compute = 4e-6 + std::max(work.flops / madeUpGpuFlops, work.bytes / 2e12)};
  if (series.impl == Implementation::own) split.compute /= 4;
  if (series.mode != TransferMode::resident) {
    split.upload = (1e-5 + work.bytes_read / link) / calls;
    split.download = (1e-5 + work.bytes_written / link) / calls;
  }
  if (series.mode == TransferMode::pipelined) {
    const Timeline timeline = overlapping(split);
    return {.samples = {timeline.back().end}, .timeline = timeline};
  }
  return {.samples = {split.upload + split.compute + split.download}, .split = split};
}

}  // namespace

Run makeSyntheticRun(const Plan& plan, double noise) {
  return makeSyntheticRun(plan, expand_series(plan, 4), noise);
}

Run makeSyntheticRun(const Plan& plan, const std::vector<Series>& series, double noise) {
  const MachineInfo machine{.cpu = {"Made-up CPU", 4, 4, 1, 1 << 30},
                            .blas = {"Made-up BLAS"},
                            .gpu = GpuInfo{.name = "Made-up GPU", .library = "none"}};
  Run run({plan, {machine, "2020-02-03T04:05:06Z", "a test"}, {}, series});
  std::mt19937_64 random(plan.seed);
  std::normal_distribution<double> normal;
  double at = 0;
  for (const std::vector<SeriesId>& problem_series : run.series_by_problem()) {
    const Problem& problem = run.series(problem_series.front()).problem;
    for (const std::int64_t size : compute_size_grid(problem.shape, plan.sizes)) {
      Measurement measurement{.size = size, .at = at += 1e-3};
      for (const SeriesId id : problem_series) {
        SeriesSamples reading =
            exactReading(run.series(id), compute_operation_counts({problem, size}));
        reading.series = id;
        reading.check = VerificationStatus::passed;
        reading.error = 1e-16 * std::sqrt(size);
        reading.samples.resize(5, reading.samples.front());
        for (double& sample : reading.samples) sample *= std::exp(noise * normal(random));
        measurement.readings.push_back(std::move(reading));
      }
      run.add(std::move(measurement));
    }
  }
  run.add(RunEnd{.at = at});
  return run;
}

}  // namespace breakeven::test
