
#include <algorithm>
#include <format>
#include <memory>

#include "core/cli/commands.hpp"
#include "core/cli/text_table.hpp"
#include "core/io/json.hpp"
#include "core/util/strings.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven::cli {
namespace {

using Listed = std::span<const Workload* const>;

Json options_json(std::span<const OptionSpec> specs) {
  Json options = Json::array();
  for (const OptionSpec& spec : specs) {
    options.push_back({{"name", spec.name},
                       {"default", spec.default_value},
                       {"choices", spec.choices},
                       {"meaning", spec.description}});
  }
  return options;
}

template <class Enum>
Json terms_json() {
  Json all = Json::array();
  for (const Term<Enum>& term : terms<Enum>()) {
    all.push_back({{"name", term.name}, {"meaning", term.description}});
    if constexpr (std::is_same_v<Enum, TransferMode>)
      all.back()["options"] = options_json(get_mode_options(term.value));
  }
  return all;
}

Json catalogue(Listed listed) {
  Json all = Json::array();
  for (const Workload* workload : listed) {
    Json shapes = Json::array();
    for (const NamedShape& shape : workload->shapes)
      shapes.push_back({{"name", shape.formula}, {"meaning", shape.description}});
    all.push_back({{"name", workload->name},
                   {"meaning", workload->summary},
                   {"dimensions", workload->dimensions},
                   {"shapes", shapes},
                   {"precisions", workload->precisions},
                   {"cpu_impls", workload->cpu_impls},
                   {"gpu_impls", workload->gpu_impls},
                   {"unit", workload->unit},
                   {"options", options_json(workload->options)}});
  }
  return {{"workloads", all},
          {"precisions", terms_json<Precision>()},
          {"modes", terms_json<TransferMode>()},
          {"hosts", terms_json<HostMemoryKind>()},
          {"impls", terms_json<Implementation>()}};
}

std::string section(std::string_view title, const TextTable& table, std::string_view indent = "") {
  if (table.rows() == 0) return "";
  return std::format("{}{}\n{}", indent, title, table.text(std::format("{}  ", indent)));
}

std::string options_text(std::span<const OptionSpec> specs) {
  TextTable table("<<");
  for (const OptionSpec& spec : specs)
    table.add({std::format("{}={}", spec.name, spec.default_value), std::string(spec.description)});
  return section("--set, with the defaults", table, "  ");
}

template <class Enum>
std::string terms_text(std::string_view flag) {
  TextTable table("<<");
  for (const Term<Enum>& term : terms<Enum>())
    table.add({std::string(term.name), std::string(term.description)});
  return section(flag, table);
}

/// Returns an empty string if `values` is empty.
template <class Enum>
std::string flag_line(std::string_view flag, const std::vector<Enum>& values) {
  std::vector<std::string_view> names(values.size());
  std::ranges::transform(values, names.begin(), get_name<Enum>);
  return names.empty() ? "" : std::format("  {} {}\n", flag, join(names, ","));
}

std::string summary_text() {
  TextTable table("<<");
  for (const Workload* workload : workloads())
    table.add({std::string(workload->name), std::string(workload->summary)});
  // `unified` has the options of all other modes too.
  return std::format(
      "{}{}{}{}{}{}\n`breakeven list WORKLOAD` gives a workload's shapes and options.\n",
      section("--workload", table), terms_text<Precision>("--precision"),
      terms_text<TransferMode>("--modes"), options_text(get_mode_options(TransferMode::unified)),
      terms_text<HostMemoryKind>("--host"), terms_text<Implementation>("--impl"));
}

std::string details_text(const Workload* workload) {
  TextTable shapes("<<");
  for (const NamedShape& shape : workload->shapes)
    shapes.add({std::string(shape.formula), std::string(shape.description)});
  return std::format("--workload {}   {}\n", workload->name, workload->summary) +
         flag_line("--precision", workload->precisions) + flag_line("--impl", workload->gpu_impls) +
         flag_line("--modes", workload->modes) +
         section(std::format("--shape {} (or square, all, or your own formulas in d)",
                             join(workload->dimensions, ",")),
                 shapes, "  ") +
         options_text(workload->options);
}

std::string listing(const std::vector<std::string>& names, bool json) {
  std::vector<const Workload*> named(names.size());
  std::ranges::transform(names, named.begin(),
                         [](const std::string& name) { return &find_workload(name); });
  if (json) return dump_json(catalogue(named.empty() ? workloads() : Listed(named))) + '\n';
  if (named.empty()) return summary_text();
  std::vector<std::string> pages(named.size());
  std::ranges::transform(named, pages.begin(), details_text);
  return join(pages, "\n");
}

}  // namespace

CommandHandler declare_list(CLI::App& app) {
  auto names = std::make_shared<std::vector<std::string>>();
  auto json = std::make_shared<bool>();
  app.add_option("workloads", *names, "Give the shapes and options of these")
      ->delimiter(',')
      ->type_name("WORKLOAD");
  app.add_flag("--json", *json, "Print one JSON object");
  return [names, json] {
    print_result(listing(*names, *json));
    return ExitCode::done;
  };
}

}  // namespace breakeven::cli
