#include "core/workloads/routine_names.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <string>

#include "core/model/error.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {

RoutineName parse_routine_name(std::string_view text) {
  using enum Precision;
  static const std::map<std::string, RoutineName> prefixed = [] {
    std::map<std::string, RoutineName> names{{"cgemm", {"gemm-complex", fp32}},
                                             {"zgemm", {"gemm-complex", fp64}}};
    for (const Workload* workload : workloads()) {
      for (const auto& [prefix, precision] : {std::pair{'s', fp32}, {'d', fp64}, {'h', fp16}})
        names.try_emplace(prefix + std::string(workload->name), workload->name, precision);
    }
    return names;
  }();
  const auto found = prefixed.find(trim_and_lowercase(text));
  return found != prefixed.end() ? found->second : RoutineName{find_workload(text).name};
}

Precision parse_precision(std::string_view text) {
  using enum Precision;
  static const std::map<std::string, Precision> synonyms{
      {"float", fp32},   {"single", fp32}, {"float32", fp32}, {"double", fp64},
      {"float64", fp64}, {"half", fp16},   {"float16", fp16}, {"bfloat16", bf16}};
  const auto found = synonyms.find(trim_and_lowercase(text));
  return found != synonyms.end() ? found->second : parse_term<Precision>("precision", text);
}

void require_precision(const RoutineName& routine, std::span<const Precision> precisions) {
  if (routine.precision && !std::ranges::contains(precisions, *routine.precision)) {
    throw InputError(std::format(
        "the workload's prefix means {}, but the precision is {}; write the workload as {}",
        get_name(*routine.precision), get_name(precisions.front()), routine.workload));
  }
}

std::string get_routine_identifier(const Problem& problem) {
  const Workload& workload = find_workload(problem.workload);
  if (!workload.identifier.empty()) return std::string(workload.identifier);
  if (workload.title.empty() && !is_reduced(problem.precision))
    return std::format("{}{}", problem.precision == Precision::fp32 ? 's' : 'd', workload.name);
  std::string identifier = std::format("{}_{}", get_name(problem.precision), workload.name);
  std::ranges::replace(identifier, '-', '_');
  return identifier;
}

}  // namespace breakeven
