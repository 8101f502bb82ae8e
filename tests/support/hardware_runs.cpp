#include "tests/support/hardware_runs.hpp"

#include "core/analysis/points.hpp"
#include "core/host/host_info.hpp"
#include "core/measure/hardware/hardware_target.hpp"
#include "core/planning/plan_expansion.hpp"
#include "tests/support/simulated_machine.hpp"

namespace breakeven::test {
namespace {

std::optional<BenchmarkRunner>& get_runner_slot() {
  static std::optional<BenchmarkRunner> instance;
  return instance;
}

class CpuAsGpuTarget final : public BenchmarkTarget {
 public:
  CpuAsGpuTarget(const RunHeader& header, BlasLibrary& blas)
      : header_(header), hardware_({}, blas, nullptr, nullptr) {}

  std::unique_ptr<BenchmarkInstance> create_instance(const Series& series,
                                                     std::int64_t size) override {
    const auto on_cpu = std::ranges::find_if(
        header_.series, [&series](const Series& other) { return other.problem == series.problem; });
    return hardware_.create_instance(*on_cpu, size);
  }
  double now() override { return hardware_.now(); }
  void idle() override { hardware_.idle(); }

 private:
  const RunHeader& header_;
  HardwareTarget hardware_;
};

}  // namespace

BenchmarkRunner& runner() {
  return get_runner_slot() ? *get_runner_slot() : get_runner_slot().emplace();
}

void close_runner() { get_runner_slot().reset(); }

Run measured(const Plan& plan, const Run* against) {
  Run run(runner().prepare(plan, against));
  RunControl run_control;
  runner().measure(run, against, run_control, [&run](const Event& event) { run.add(event); });
  return run;
}

Run measured_against_itself(const Plan& plan) {
  BlasLibrary blas({}, describe_host().cpu.usable_cores);
  const RunHeader header{.plan = plan, .series = expand_series(plan, blas.info().threads)};
  CpuAsGpuTarget target(header, blas);
  return run_on(target, header);
}

std::vector<Point> all_points(const Run& run) {
  std::vector<Point> all;
  for (SeriesId id = 0; id < run.header().series.size(); ++id) {
    for (Point& point : compute_points(run, id)) all.push_back(std::move(point));
  }
  return all;
}

}  // namespace breakeven::test
