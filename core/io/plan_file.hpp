#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/model/plan.hpp"

namespace breakeven {

/// Parses a plan's JSON. The keys are the CLI flags; omitted keys keep their defaults. Throws
/// InputError.
Plan parse_plan(std::string_view text);
Plan read_plan(const std::filesystem::path& path);
std::string serialize_plan(const Plan& plan);

/// The shell command that runs the plan.
std::string command_line(const Plan& plan);

}  // namespace breakeven
