#include "core/planning/plan_expansion.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "core/model/error.hpp"
#include "core/planning/comm_plan.hpp"
#include "core/planning/size_grid.hpp"
#include "core/util/limits.hpp"
#include "core/util/strings.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {
namespace {

template <class T>
std::vector<T> distinct(const std::vector<T>& values) {
  std::set<T> seen;
  std::vector<T> result;
  for (const T& value : values) {
    if (seen.insert(value).second) result.push_back(value);
  }
  return result;
}

void require(bool condition, std::string_view error_message) {
  if (!condition) throw InputError(std::string(error_message));
}

void require_series_limit(double count) {
  if (count > limits::series) {
    throw InputError(std::format("the plan has more than {} series; split it", limits::series));
  }
}

void check_numbers(const Plan& plan) {
  const SizeSpec& sizes = plan.sizes;
  require(1 <= sizes.low && sizes.low <= sizes.high && sizes.high <= limits::dimension,
          "the sizes must run upwards, from 1 to at most 2147483647");
  require(sizes.step >= 0 && (sizes.step == 0 || sizes.list.empty()),
          "a step needs a range of sizes, LO..HI");
  if (sizes.step > 0 && (sizes.high - sizes.low) / sizes.step >= limits::sizes) {
    throw InputError(std::format("the step gives more than {} sizes; raise it", limits::sizes));
  }
  for (const std::int64_t reuse : plan.reuse)
    parse_count("reuse", std::to_string(reuse), limits::reuse);
  for (const int threads : plan.threads)
    parse_count("threads", std::to_string(threads), limits::threads);
  if (plan.passes != 0) parse_count("passes", std::to_string(plan.passes), limits::passes);
  require(!plan.one_sample || sizes.step > 0,
          "one sample for each point needs a step, so that sizes have close neighbours");
  require(plan.budget > 0, "the budget must be more than 0 seconds");
  require(plan.device.value_or(0) >= 0, "devices are numbered from 0");
}

void check_axes(const Plan& plan) {
  require(!plan.workloads.empty(), "choose at least one workload");
  require(!plan.precisions.empty(), "choose at least one precision");
  require(!plan.shapes.empty(), "choose at least one shape");
  require(!plan.reuse.empty(), "choose at least one reuse");
  require(!plan.hosts.empty(), "choose at least one kind of host memory");
  require(!plan.impls.empty(), "choose at least one implementation");
  require(plan.cpu || plan.gpu, "without the CPU and the GPU there is nothing to measure");
  require(!std::ranges::contains(plan.modes, TransferMode::cpu),
          "modes are those of the GPU; the CPU is measured anyway");
  require(plan.gpu || (plan.modes.empty() && !plan.device),
          "modes and a device need the GPU, which is switched off");
}

void check_option_names(const Plan& plan) {
  std::vector<std::string_view> names;
  for (const std::string& workload : distinct(plan.workloads)) {
    for (const OptionSpec& spec : find_workload(workload).options) names.push_back(spec.name);
  }
  for (const TransferMode mode : distinct(plan.gpu_modes())) {
    for (const OptionSpec& spec : get_mode_options(mode)) names.push_back(spec.name);
    select_options(get_mode_options(mode), plan.options);
  }
  for (const auto& [name, value] : plan.options) {
    choose("option", name, distinct(names));
    require(name == trim_and_lowercase(name), "the names of options are in lower case");
  }
}

std::vector<Shape> shapes_named(const std::string& text, const Workload& workload) {
  const std::string word = trim_and_lowercase(text);
  if (word == "square") return {Shape(workload.shapes.front().formula)};
  std::vector<Shape> shapes;
  if (word == "all") {
    for (const NamedShape& shape : workload.shapes) shapes.emplace_back(shape.formula);
  } else if (Shape shape(text); shape.rank() == workload.dimensions.size()) {
    shapes.push_back(std::move(shape));
  }
  return shapes;
}

std::string signature(const Workload& workload) {
  return std::format("{} takes {}", workload.name, join(workload.dimensions, ","));
}

/// The plan's shapes that match the workload's dimension count and have a size in range. Adds the
/// text of each matching shape to `used`.
std::vector<Shape> shapes_for(const Plan& plan, const Workload& workload,
                              std::set<std::string>& used) {
  std::vector<Shape> shapes;
  std::set<std::string> seen;
  for (const std::string& text : distinct(plan.shapes)) {
    const std::vector<Shape> named = shapes_named(text, workload);
    bool any_in_range = false;
    for (const Shape& shape : named) {
      used.insert(text);
      if (!has_sizes(shape, plan.sizes)) continue;
      any_in_range = true;
      if (seen.insert(shape.text()).second) shapes.push_back(shape);
    }
    if (!named.empty() && !any_in_range) {
      throw InputError(
          std::format("the shape {} has no size in {:.80}", text, to_text(plan.sizes)));
    }
  }
  if (shapes.empty()) {
    throw InputError(
        std::format("no shape has the right number of dimensions: {}", signature(workload)));
  }
  return shapes;
}

template <class Enum>
std::string names_of(const std::vector<Enum>& values) {
  std::vector<std::string_view> names;
  names.reserve(values.size());
  for (const Enum value : values) names.push_back(get_name(value));
  return join(distinct(names), ", ");
}

template <class Enum>
std::vector<Enum> among(const std::vector<Enum>& chosen, const std::vector<Enum>& offered) {
  std::vector<Enum> both = distinct(chosen);
  std::erase_if(both, [&offered](Enum value) { return !std::ranges::contains(offered, value); });
  return both;
}

/// Throws InputError unless every `chosen` value is supported by some workload and every workload
/// supports some `chosen` value. A workload for which `offers_of` is empty accepts any value.
template <class Enum, class Offers>
void check_offered(const Plan& plan, std::string_view axis, const std::vector<Enum>& chosen,
                   Offers offers_of) {
  std::vector<Enum> taken;
  for (const std::string& name : plan.workloads) {
    const Workload& workload = find_workload(name);
    const std::vector<Enum>& offered = offers_of(workload);
    const std::vector<Enum> both = offered.empty() ? chosen : among(chosen, offered);
    if (both.empty() && !chosen.empty()) {
      throw InputError(std::format("{} does not have the {} {}; choose from {}", workload.name,
                                   axis, names_of(chosen), names_of(offered)));
    }
    taken.insert(taken.end(), both.begin(), both.end());
  }
  for (const Enum value : chosen) {
    if (!std::ranges::contains(taken, value))
      throw InputError(
          std::format("none of the chosen workloads has the {} {}", axis, get_name(value)));
  }
}

void check_offers(const Plan& plan) {
  check_offered(plan, "precision", plan.precisions, std::mem_fn(&Workload::precisions));
  check_offered(plan, "mode", plan.modes, std::mem_fn(&Workload::modes));
  check_offered(plan, "implementation", plan.impls, [](const Workload& workload) {
    std::vector<Implementation> impls = workload.gpu_impls;
    impls.insert(impls.end(), workload.cpu_impls.begin(), workload.cpu_impls.end());
    return impls;
  });
  for (const std::string& name : plan.workloads) {
    if (!plan.gpu && find_workload(name).cpu_impls.empty())
      throw InputError(std::format("{} needs the GPU, which is switched off", name));
  }
}

/// If the CPU supports none of `plan.impls`, its default implementation is the baseline.
std::vector<Implementation> impls_for(const Plan& plan, const Workload& workload,
                                      TransferMode mode) {
  if (mode != TransferMode::cpu)
    return workload.has_mode(mode) ? among(plan.impls, workload.gpu_impls)
                                   : std::vector<Implementation>{};
  const std::vector<Implementation> chosen = among(plan.impls, workload.cpu_impls);
  return chosen.empty() && !workload.cpu_impls.empty() ? std::vector{workload.cpu_impls.front()}
                                                       : chosen;
}

/// The series of one problem.
std::vector<Series> expand_problem_series(const Plan& plan, const Problem& problem,
                                          int default_threads) {
  const Workload& workload = find_workload(problem.workload);
  const std::vector<std::int64_t> reuses =
      workload.requires_single_call ? std::vector<std::int64_t>{1} : plan.reuse;
  const auto axis = []<class T>(bool applies, const std::vector<T>& values) {
    const std::vector<T> chosen = distinct(values);
    return applies ? std::vector<std::optional<T>>(chosen.begin(), chosen.end())
                   : std::vector<std::optional<T>>(1);
  };
  std::vector<TransferMode> modes = distinct(plan.gpu_modes());
  if (plan.cpu) modes.insert(modes.begin(), TransferMode::cpu);
  const std::vector<int> thread_counts =
      plan.threads.empty() ? std::vector{default_threads} : plan.threads;
  require_series_limit(
      static_cast<double>(thread_counts.size() * (plan.cold ? plan.reuse.size() : 1)));

  std::vector<Series> all;
  for (const TransferMode mode : modes) {
    const Options options = select_options(get_mode_options(mode), plan.options);
    for (const Implementation impl : impls_for(plan, workload, mode)) {
      for (const auto& threads : axis(mode == TransferMode::cpu, thread_counts)) {
        for (const auto& host :
             axis(depends_on_host(mode), mode == TransferMode::zero_copy
                                             ? std::vector{HostMemoryKind::pinned}
                                             : plan.hosts)) {
          for (const auto& reuse :
               axis(plan.cold || workload.requires_single_call || depends_on_reuse(mode), reuses)) {
            all.push_back({.problem = problem,
                           .mode = mode,
                           .impl = impl,
                           .host = host,
                           .reuse = reuse,
                           .threads = threads.value_or(0),
                           .options = options,
                           .cold = plan.cold,
                           .fallback = mode == TransferMode::cpu && is_reduced(problem.precision)});
          }
        }
      }
    }
  }
  return all;
}

}  // namespace

std::vector<Problem> expand_problems(const Plan& plan) {
  require_series_limit(static_cast<double>(std::max(plan.shapes.size(), plan.reuse.size())));
  check_axes(plan);
  check_numbers(plan);
  if (is_communication(plan)) return comm_problems(plan);
  check_option_names(plan);
  check_offers(plan);
  std::vector<std::string> names;
  names.reserve(plan.workloads.size());
  for (const std::string& name : plan.workloads) names.emplace_back(find_workload(name).name);

  std::vector<Problem> problems;
  std::set<std::string> used;
  std::vector<std::string> signatures;
  std::size_t series = 0;
  for (const std::string& name : distinct(names)) {
    const Workload& workload = find_workload(name);
    const Options options = select_options(workload.options, plan.options);
    const std::vector<Shape> shapes = shapes_for(plan, workload, used);
    for (const Precision precision : among(plan.precisions, workload.precisions)) {
      for (const Shape& shape : shapes) problems.push_back({name, precision, shape, options});
      series += shapes.size() * expand_problem_series(plan, problems.back(), 1).size();
      require_series_limit(static_cast<double>(series));
    }
    signatures.push_back(signature(workload));
  }
  for (const std::string& text : plan.shapes) {
    if (!used.contains(text)) {
      throw InputError(
          std::format("the shape {} suits no workload: {}", text, join(signatures, "; ")));
    }
  }

  return problems;
}

std::int64_t default_max_size(const Plan& plan) {
  std::optional<std::int64_t> top;
  for (const std::string& name : plan.workloads)
    top = std::min(top.value_or(limits::dimension), find_workload(name).default_max_size);
  return top.value_or(SizeSpec{}.high);
}

std::vector<Series> expand_series(const Plan& plan, int default_threads) {
  if (is_communication(plan)) {
    check_numbers(plan);
    return comm_series(plan, default_threads);
  }
  std::vector<Series> all;
  for (const Problem& problem : expand_problems(plan)) {
    for (Series& series : expand_problem_series(plan, problem, default_threads))
      all.push_back(std::move(series));
  }
  return all;
}

}  // namespace breakeven
