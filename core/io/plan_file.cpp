#include "core/io/plan_file.hpp"

#include <format>
#include <map>

#include "core/host/file_io.hpp"
#include "core/io/json.hpp"
#include "core/io/plan_settings.hpp"
#include "core/planning/comm_plan.hpp"
#include "core/planning/plan_expansion.hpp"
#include "core/util/limits.hpp"
#include "core/util/strings.hpp"

namespace breakeven {
namespace {

std::string scalar_text(const Json& value) {
  if (value.is_structured() || value.is_null()) {
    throw InputError(std::format("expected a word or a number, not {:.80}", dump_json(value)));
  }
  // Accept an integer with a decimal point, as other programs may write it.
  if (value.is_number_float()) return format_exact(value.get<double>());
  return value.is_string() ? value.get<std::string>() : dump_json(value);
}

/// Converts a scalar, an array or an object of options to the flag's command-line values.
PlanSetting::Values written_values(const PlanSetting& setting, const Json& json) {
  if (!json.is_structured()) return {scalar_text(json)};
  PlanSetting::Values values;
  for (const auto& [key, value] : json.items()) {
    values.push_back(json.is_object() ? std::format("{}={}", key, scalar_text(value))
                                      : scalar_text(value));
  }
  if (setting.name == "dims" && !json.empty() && json.front().is_number())
    return {join(values, ",")};
  return values;
}

/// Numbers and booleans keep their JSON type; any other `text` becomes a string.
Json json_value(const std::string& text) {
  const Json value = Json::parse(text, nullptr, false);
  return value.is_number() || value.is_boolean() ? value : Json(text);
}

std::string shell_word(const std::string& text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-=,./";
  if (!text.empty() && text.find_first_not_of(plain) == std::string::npos) return text;
  return std::format("'{}'", join(split(text, '\''), "'\\''"));
}

std::string comm_command_line(const Plan& plan) {
  std::string line = std::format("mpirun -np {}", get_rank_count(plan));
  if (!plan.threads.empty())
    line += std::format(" --map-by slot:PE={}", std::ranges::max(plan.threads));
  line += std::format(" breakeven comm --pattern {} --sizes {}", join(plan.workloads, ","),
                      to_text(plan.sizes));
  if (!plan.threads.empty()) line += std::format(" --threads {}", join(plan.threads, ","));
  if (plan.passes != Plan{}.passes) line += std::format(" --passes {}", plan.passes);
  for (const auto& [name, value] : plan.options) {
    if (name == "style" || name == "pair") line += std::format(" --{}={}", name, shell_word(value));
    if (name == "payload" && trim_and_lowercase(value) == "untouched") line += " --untouched";
  }
  return line;
}

}  // namespace

void to_json(Json& json, const Plan& plan) {
  json = Json::object();
  for (const PlanSetting& setting : plan_settings()) {
    Json values = Json::array();
    for (const std::string& value : setting.get(plan)) values.push_back(json_value(value));
    if (!values.empty())
      json[std::string(setting.name)] = values.size() == 1 ? values.front() : values;
  }
}

void from_json(const Json& json, Plan& plan) {
  if (!json.is_object()) throw InputError("a plan is a JSON object");
  std::vector<std::string_view> names;
  for (const PlanSetting& setting : plan_settings()) names.push_back(setting.name);
  std::map<std::size_t, const Json*> given;
  for (const auto& [key, value] : json.items()) {
    if (!given.emplace(choose("key", key, names), &value).second) {
      throw InputError(std::format("the key '{}' is given twice", key));
    }
  }
  SettingValues written;
  for (const auto& [index, value] : given) {
    const PlanSetting& setting = plan_settings()[index];
    if (!value->is_null()) written[&setting] = written_values(setting, *value);
  }
  apply_setting_values(written, plan);
}

Plan parse_plan(std::string_view text) {
  auto plan = parse_json(text).get<Plan>();
  expand_problems(plan);
  return plan;
}

Plan read_plan(const std::filesystem::path& path) {
  const std::string text = read_file(path, limits::plan_bytes);
  try {
    return parse_plan(text);
  } catch (const InputError& error) {
    throw InputError(std::format("{}: {}", path.string(), error.what()));
  }
}

std::string serialize_plan(const Plan& plan) { return dump_json(plan, 2) + '\n'; }

std::string command_line(const Plan& plan) {
  const Plan unsaid{.sizes = {.high = default_max_size(plan)}};
  if (is_communication(plan)) return comm_command_line(plan);
  std::string line = "breakeven run";
  for (const PlanSetting& setting : plan_settings()) {
    PlanSetting::Values values = setting.get(plan);
    if (values == setting.get(unsaid)) continue;
    if (setting.form == PlanSetting::Form::list) values = {join(values, ",")};
    for (const std::string& value : values) {
      line += std::format(" --{}", setting.name);
      if (setting.form != PlanSetting::Form::toggle) line += ' ' + shell_word(value);
    }
  }
  return line;
}

}  // namespace breakeven
