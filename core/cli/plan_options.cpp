
#include <algorithm>
#include <format>

#include "core/cli/commands.hpp"
#include "core/io/plan_settings.hpp"
#include "core/util/strings.hpp"

namespace breakeven::cli {

std::string get_flag(const PlanSetting& setting) { return std::format("--{}", setting.name); }

void declare_settings(CLI::App& app, const Plan& defaults,
                      const std::vector<std::string_view>& only) {
  for (const PlanSetting& setting : plan_settings()) {
    if (!only.empty() && !std::ranges::contains(only, setting.name)) continue;
    std::string help(setting.description);
    if (const auto values = setting.get(defaults); !values.empty())
      help += std::format(" [{}]", join(values, ","));
    if (setting.form == PlanSetting::Form::toggle) {
      app.add_flag(get_flag(setting))->description(help);
    } else {
      app.add_option(get_flag(setting))
          ->description(help)
          ->type_name(std::string(setting.placeholder))
          ->take_all();
    }
  }
  if (!only.empty()) return;
  for (const char* other : {"--shape", "--sizes", "--step"})
    app.get_option("--dims")->excludes(other);
}

void apply_settings(const CLI::App& app, Plan& plan) {
  SettingValues written;
  for (const PlanSetting& setting : plan_settings()) {
    const CLI::Option* option = app.get_option_no_throw(get_flag(setting));
    if (option != nullptr && option->count() > 0) written[&setting] = option->results();
  }
  apply_setting_values(written, plan);
}

}  // namespace breakeven::cli
