#include "core/analysis/cost_model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <set>

#include "core/analysis/points.hpp"
#include "core/analysis/statistics.hpp"
#include "core/model/device_location.hpp"
#include "core/model/error.hpp"
#include "core/model/threshold.hpp"
#include "core/util/limits.hpp"
#include "core/util/strings.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {
namespace {

double inverse(std::int64_t reuse) { return 1 / static_cast<double>(reuse); }

/// The polynomial degree of the work in each dimension, such as 2 and 1 for SYRK's N and K.
std::vector<int> compute_degrees(Problem problem) {
  constexpr std::int64_t large = 4096;
  std::vector<int> degrees(find_workload(problem.workload).dimensions.size());
  for (std::size_t i = 0; i < degrees.size(); ++i) {
    std::vector formulas(degrees.size(), std::to_string(large));
    formulas[i] = "d";
    problem.shape = Shape(join(formulas, ","));
    const double growth = compute_operation_counts({problem, 2 * large}).effort() /
                          compute_operation_counts({problem, large}).effort();
    degrees[i] = std::max(1, static_cast<int>(std::lround(std::log2(growth))));
  }
  return degrees;
}

std::string calibration_remedy(std::string_view workload, Precision precision) {
  return std::format("measure it with breakeven run --calibrate --workload {} --precision {}",
                     workload, get_name(precision));
}

/// Adds the limit cases to each `once` path: at reuse 1 it equals `always`, and at infinite reuse
/// it equals `resident` measured at a reuse of at least 8.
void add_reuse_limit_cases(std::vector<ExecutionPath>& execution_paths) {
  for (ExecutionPath& once : execution_paths) {
    if (once.series.mode != TransferMode::once || once.series.cold) continue;
    for (const ExecutionPath& other : execution_paths) {
      const CostCurve& curve = other.by_inverse_reuse.begin()->second;
      if (other.series.mode == TransferMode::always && other.series.host == once.series.host)
        once.by_inverse_reuse.try_emplace(1, curve);
      if (other.series.mode == TransferMode::resident &&
          other.by_inverse_reuse.begin()->first <= 1.0 / 8)
        once.by_inverse_reuse.try_emplace(0, curve);
    }
  }
}

/// Fits the operands' bytes as a polynomial, which an exported header can evaluate too.
CostCurve fit_operand_bytes(Problem problem) {
  const std::vector<int> degrees = compute_degrees(problem);
  std::vector<Dims> grid(1);
  for (std::size_t index = 0; index < degrees.size(); ++index) {
    for (const Dims& prefix : std::exchange(grid, {})) {
      for (const std::int64_t length : {16, 256, 4096, 65536})
        grid.emplace_back(prefix).push_back(length);
    }
  }
  std::vector<Timing> observations;
  for (const Dims& dims : grid) {
    problem.shape = AdviceQuery{dims}.shape();
    observations.push_back(
        {dims, compute_operation_counts({problem, std::ranges::max(dims)}).bytes});
  }
  return {observations, degrees, 0};
}

/// The usable memory of the run's GPU in bytes, or the largest measured problem's if that is more.
double find_max_operand_bytes(const RunHeader& header, const CostCurve& operand_bytes,
                              std::span<const Dims> measured) {
  constexpr double usable_fraction = 0.9;
  constexpr double smallest_gpu_bytes = 2.0 * (1 << 30);
  const std::optional<GpuInfo>& gpu = header.get_gpu_provenance().machine.gpu;
  double bytes =
      usable_fraction * (gpu ? static_cast<double>(gpu->memory_bytes) : smallest_gpu_bytes);
  if (const auto limit = header.plan.device_memory)
    bytes = std::min(bytes, static_cast<double>(*limit));
  for (const Dims& dims : measured) bytes = std::max(bytes, operand_bytes.seconds(dims));
  return bytes;
}

OffloadAdvice::PathPrediction find_fastest_route(std::span<const ExecutionPath> execution_paths,
                                                 const AdviceQuery& question, bool on_gpu) {
  OffloadAdvice::PathPrediction best{nullptr, HUGE_VAL};
  for (const ExecutionPath& route : execution_paths) {
    if (route.series.on_gpu() != on_gpu || !route.is_open_to(question.host)) continue;
    if (const double seconds = route.seconds(question.dims, question.reuse); seconds < best.seconds)
      best = {&route, seconds};
  }
  if (best.route == nullptr) {
    const std::string_view host = get_name(question.host);
    throw InsufficientDataError(
        std::format("the run has no GPU series that starts from {} memory", host),
        std::format("measure one with --host {}, or ask about the other kind", host));
  }
  return best;
}

bool is_offload_faster(std::span<const ExecutionPath> execution_paths,
                       const AdviceQuery& question) {
  return min_significant_speedup * find_fastest_route(execution_paths, question, true).seconds <
         find_fastest_route(execution_paths, question, false).seconds;
}

}  // namespace

Shape AdviceQuery::shape() const { return Shape(join(dims, ",")); }

double ExecutionPath::seconds(const Dims& dims, std::int64_t reuse) const {
  const auto above = by_inverse_reuse.lower_bound(inverse(reuse));
  if (above == by_inverse_reuse.begin()) return above->second.seconds(dims);
  const auto below = std::prev(above);
  if (above == by_inverse_reuse.end())
    return below->second.seconds(dims) *
           (amortizes_transfers() ? inverse(reuse) / below->first : 1);
  return std::lerp(below->second.seconds(dims), above->second.seconds(dims),
                   (inverse(reuse) - below->first) / (above->first - below->first));
}

CostModel::CostModel(const Run& run, const std::string& workload, Precision precision)
    : measured_(fit_routes(run, workload, precision)),
      domain_(measured_),
      operand_bytes_(fit_operand_bytes(execution_paths_.front().series.problem)),
      max_operand_bytes_(find_max_operand_bytes(run.header(), operand_bytes_, measured_)),
      conservative_paths_(execution_paths_) {
  constexpr double error_multiple = 1.645;  // A one-sided 95% bound.
  for (ExecutionPath& route : conservative_paths_) {
    for (auto& [inverse_reuse, curve] : route.by_inverse_reuse)
      curve = curve.shift_by_error(route.series.on_gpu() ? error_multiple : -error_multiple);
  }
}

std::vector<Dims> CostModel::fit_routes(const Run& run, const std::string& workload,
                                        Precision precision) {
  if (is_survey(run.header()))
    throw InputError("advice is for one machine, and this is a survey of many");
  if (find_workload(workload).cpu_impls.empty())
    throw InputError(
        std::format("{} has no CPU side, so there is no choice to advise on", workload));
  std::map<std::pair<std::size_t, double>, std::vector<Timing>> timings;
  std::array<std::set<Dims>, 2> measured;
  for (SeriesId id = 0; id < run.header().series.size(); ++id) {
    Series series = run.series(id);
    if (series.problem.workload != workload || series.problem.precision != precision) continue;
    const double inverse_reuse = inverse(series.reuse.value_or(1));
    series.problem.shape = {};
    series.reuse.reset();
    for (const Point& point : compute_points(run, id)) {
      if (point.check == VerificationStatus::failed) continue;
      const auto route =
          static_cast<std::size_t>(std::ranges::find_if(execution_paths_,
                                                        [&series](const ExecutionPath& known) {
                                                          return known.series == series;
                                                        }) -
                                   execution_paths_.begin());
      if (route == execution_paths_.size()) execution_paths_.push_back({series});
      timings[{route, inverse_reuse}].push_back({point.dims, point.seconds});
      measured[series.on_gpu() ? 1 : 0].insert(point.dims);
    }
  }
  std::vector<Dims> on_both;
  std::ranges::set_intersection(measured[0], measured[1], std::back_inserter(on_both));
  if (on_both.empty()) {
    throw InsufficientDataError(
        std::format("the run does not have {} in {} on both the CPU and the GPU", workload,
                    get_name(precision)),
        calibration_remedy(workload, precision));
  }
  for (const auto& [key, some] : timings) {
    ExecutionPath& route = execution_paths_[key.first];
    route.by_inverse_reuse.try_emplace(key.second, some, compute_degrees(route.series.problem));
  }
  add_reuse_limit_cases(execution_paths_);
  return on_both;
}

bool CostModel::has_gpu_route(HostMemoryKind host) const {
  return std::ranges::any_of(execution_paths_, [host](const ExecutionPath& route) {
    return route.series.on_gpu() && route.is_open_to(host);
  });
}

std::vector<std::string> CostModel::caveats(const AdviceQuery& question,
                                            const OffloadAdvice& advice) const {
  constexpr double nearby = 2.5;
  const auto distance = [&question](const Dims& dims) {
    double max_distance = 0;
    for (std::size_t i = 0; i < dims.size(); ++i)
      max_distance = std::max(max_distance, std::abs(log_ratio(dims[i], question.dims[i])));
    return max_distance;
  };
  const Dims& nearest = *std::ranges::min_element(
      measured_, [&](const Dims& a, const Dims& b) { return distance(a) < distance(b); });
  const bool is_beyond = std::ranges::none_of(measured_, [&question](const Dims& dims) {
    return std::equal(dims.begin(), dims.end(), question.dims.begin(), std::greater_equal());
  });
  std::vector<std::string> all;
  if (is_beyond || !domain_.contains(question.dims) || distance(nearest) > std::log(nearby)) {
    all.push_back(std::format("these dimensions lie outside what was measured; the nearest are {}",
                              join(nearest, "x")));
  }
  const auto& known = advice.gpu.route->by_inverse_reuse;
  const bool lacks_once = std::ranges::none_of(execution_paths_, [](const ExecutionPath& route) {
    return route.series.mode == TransferMode::once;
  });
  const bool is_level = inverse(question.reuse) < known.begin()->first ||
                        inverse(question.reuse) > known.rbegin()->first;
  if (is_level && (lacks_once || depends_on_reuse(advice.gpu.route->series.mode))) {
    all.emplace_back(
        "this reuse lies outside what was measured, so the GPU's time is an upper bound");
  }
  return all;
}

OffloadAdvice CostModel::advise(const AdviceQuery& question) const {
  if (question.dims.size() != measured_.front().size()) {
    throw InputError(std::format("{} has {} dimensions",
                                 execution_paths_.front().series.problem.workload,
                                 measured_.front().size()));
  }
  const bool is_in_domain = domain_.contains(question.dims);
  if (domain_.is_narrow() && !is_in_domain) {
    const Problem& routine = execution_paths_.front().series.problem;
    throw InsufficientDataError(std::format("the run says nothing about dimensions far from {}",
                                            join(measured_.front(), "x")),
                                calibration_remedy(routine.workload, routine.precision));
  }
  OffloadAdvice advice{
      .cpu = find_fastest_route(execution_paths_, question, false),
      .gpu = find_fastest_route(execution_paths_, question, true),
      .exceeds_gpu_memory = operand_bytes_.seconds(question.dims) > max_operand_bytes_,
      .is_in_domain = is_in_domain};
  if (!advice.exceeds_gpu_memory && is_offload_faster(execution_paths_, question))
    advice.verdict = is_in_domain && is_offload_faster(conservative_paths_, question)
                         ? Verdict::offload
                         : Verdict::undecided;
  for (const ExecutionPath& route : execution_paths_) {
    if (route.series.host.value_or(question.host) == question.host)
      advice.expectations.push_back({&route, route.seconds(question.dims, question.reuse)});
  }
  std::ranges::sort(advice.expectations, [&question](const auto& a, const auto& b) {
    return std::pair(!a.route->is_open_to(question.host), a.seconds) <
           std::pair(!b.route->is_open_to(question.host), b.seconds);
  });
  advice.caveats = caveats(question, advice);
  if (advice.exceeds_gpu_memory || !is_in_domain) return advice;
  // Try every reuse up to 100, then steps of 1%.
  for (AdviceQuery trial{question.dims, 1, question.host};
       trial.reuse <= limits::reuse && !advice.break_even; trial.reuse += 1 + trial.reuse / 100) {
    if (is_offload_faster(execution_paths_, trial)) advice.break_even = trial.reuse;
  }
  return advice;
}

}  // namespace breakeven
