#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/plan.hpp"

namespace breakeven {

/// One parameter of a plan: a flag of `breakeven run` and a key of a plan file.
struct PlanSetting {
  enum class Form {
    single,    ///< One value.
    list,      ///< Values separated by commas.
    repeated,  ///< Values that may contain commas, so the flag is repeated for each.
    toggle,    ///< A flag without a value; true or false in a file.
  };
  using Values = std::vector<std::string>;

  std::string_view name;
  std::string_view placeholder;
  std::string_view description;
  Form form = Form::single;
  /// Returns no values if the plan does not set the parameter.
  Values (*get)(const Plan&);
  /// Requires at least one value. Throws InputError.
  void (*set)(Plan&, const Values&);
};

/// In the order in which they must be applied.
std::span<const PlanSetting> plan_settings();

/// The values as the user wrote them, for elements of `plan_settings()` and in that order.
using SettingValues = std::map<const PlanSetting*, PlanSetting::Values>;

/// Throws InputError.
void apply_setting_values(const SettingValues& written, Plan& plan);

}  // namespace breakeven
