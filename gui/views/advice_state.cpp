#include "gui/views/advice_state.hpp"

#include <algorithm>
#include <format>

#include "core/planning/calibration.hpp"
#include "core/report/advice_format.hpp"
#include "core/report/caveats.hpp"
#include "core/report/format.hpp"
#include "core/util/units.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven::gui {
namespace {

template <class Value>
void addOnce(std::vector<Value>& values, Value value) {
  if (!std::ranges::contains(values, value)) values.push_back(value);
}

/// Restricts `plan` to `workload` and the transfer modes and implementations that it supports.
void narrowTo(const Workload& workload, Plan& plan) {
  plan.workloads = {std::string(workload.name)};
  plan.impls = workload.gpu_impls;
  std::erase_if(plan.modes, [&](TransferMode mode) { return !workload.has_mode(mode); });
  if (plan.modes.empty()) plan.modes = workload.modes;
}

std::string trialWords(const AdviceState& adviceState, const Selection& basis) {
  const RunSnapshot& trial = *adviceState.trial;
  Range cpu;
  Range gpu;
  bool failed = false;
  for (SeriesId id = 0; id < trial.traces.size(); ++id) {
    const Series& series = trial.series(id);
    failed |= trial.trace(id).times.failed > 0;
    const Point* point = findValidPoint(trial.trace(id));
    if (point != nullptr && ExecutionPath{series}.is_open_to(adviceState.asked->question.host))
      (series.on_gpu() ? gpu : cpu).include(point->seconds);
  }
  if (failed) return "Measured now, a result failed its check.";
  if (cpu.empty()) return "The case could not be measured in full.";
  if (gpu.empty()) return "Only the CPU could be measured here.";
  const bool isOffloadFaster = min_significant_speedup * gpu.low < cpu.low;
  // The trial cannot validate a prediction that was fitted to that same trial.
  const bool tests = adviceState.advice && adviceState.advice->verdict != Verdict::undecided &&
                     basis.run->header != trial.header;
  const char* bearing = !tests ? ""
                        : adviceState.advice->should_offload() == isOffloadFaster
                            ? ", which bears the advice out"
                            : ", against the advice";
  return std::format("Measured now, the GPU is {}{}.", againstCpu(cpu.low / gpu.low), bearing);
}

bool sameHardware(const RunHeader& basis, const MachineInfo& here) {
  const std::optional<GpuInfo>& gpu = basis.get_gpu_provenance().machine.gpu;
  return basis.taken.machine.cpu.name == here.cpu.name &&
         basis.taken.machine.cpu.usable_cores == here.cpu.usable_cores &&
         (!gpu || !here.gpu || gpu->name == here.gpu->name);
}

}  // namespace

Plan trialPlan(const AdviceInput& asked, const std::optional<OffloadAdvice>& advice) {
  Plan plan{.workloads = {asked.routine.workload},
            .precisions = {asked.routine.precision},
            .shapes = {asked.question.shape().text()},
            .reuse = {asked.question.reuse},
            .hosts = {asked.question.host}};
  if (!advice) {
    plan.modes = calibration_plan().modes;
    narrowTo(find_workload(asked.routine.workload), plan);
    return plan;
  }
  plan.impls.clear();
  for (const OffloadAdvice::PathPrediction& expectation : advice->expectations) {
    const Series& series = expectation.route->series;
    series.on_gpu() ? addOnce(plan.modes, series.mode) : addOnce(plan.threads, series.threads);
    addOnce(plan.impls, series.impl);
    plan.cold = series.cold;
    plan.options.insert(series.options.begin(), series.options.end());
    plan.options.insert(series.problem.options.begin(), series.problem.options.end());
  }
  // A single thread count is the core count of the run's machine, so use the local default.
  if (plan.threads.size() == 1) plan.threads.clear();
  return plan;
}

Plan calibrationFor(const Problem& routine) {
  Plan plan = calibration_plan();
  const bool covers = std::ranges::contains(plan.workloads, routine.workload);
  plan.precisions = {routine.precision};
  if (covers && !is_reduced(routine.precision)) return plan;
  const Workload& workload = find_workload(routine.workload);
  narrowTo(workload, plan);
  fit_calibration(plan);
  return plan;
}

std::optional<SeriesId> findMatchingSeries(const Series& route, const RunSnapshot& trial) {
  for (SeriesId id = 0; id < trial.traces.size(); ++id) {
    const Series& series = trial.series(id);
    if (series.mode == route.mode && series.impl == route.impl && series.host == route.host &&
        series.options == route.options &&
        (trial.header->plan.threads.empty() || series.threads == route.threads)) {
      return id;
    }
  }
  return std::nullopt;
}

const Point* findValidPoint(const SeriesAnalysis& trace) {
  return trace.points.empty() || trace.points.front().check == VerificationStatus::failed
             ? nullptr
             : &trace.points.front();
}

std::string againstCpu(double speedup) {
  return std::format("{}× as {} as the CPU", format_number(std::max(speedup, 1 / speedup)),
                     speedup >= 1 ? "fast" : "slow");
}

ResultSummary adviceAnswer(const ViewInput& viewInput) {
  ResultSummary answer{"Does offloading pay for your own problem?"};
  if (!viewInput.adviceState) return answer;
  const auto& [asked, model, advice, errorMessage, trial] = *viewInput.adviceState;
  answer.detail = errorMessage;
  if (!asked) return answer;
  if (!advice) {
    answer.headline = format_query(asked->routine, asked->question) + ": no prediction yet";
  } else {
    answer.headline = format_advice_verdict(asked->question, *advice);
    answer.detail = format_advice_reasons(asked->question, *advice);
    for (const std::string& warning : format_advice_warnings(*advice))
      append(answer.origin, warning);
    const RunSnapshot& run = *viewInput.focus.run;
    if (advice->verdict == Verdict::stay)
      append(answer.detail, format_fp64_hint(*run.header, asked->routine));
    for (const std::string& caveat : format_baseline_caveats(*run.header))
      append(answer.origin, caveat);
    if (!run.complete()) append(answer.origin, "The run is not complete.");
    if (const std::string origin = formatDataSource(*viewInput.focus.run); !origin.empty())
      append(answer.origin, origin + ".");
    if (trial && !sameHardware(*viewInput.focus.run->header, trial->header->taken.machine))
      append(answer.origin, "The prediction is for other hardware than was measured now.");
  }
  if (trial) append(answer.detail, trialWords(*viewInput.adviceState, viewInput.focus));
  return answer;
}

}  // namespace breakeven::gui
