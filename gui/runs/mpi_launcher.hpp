#pragma once

#include "core/model/plan.hpp"
#include "gui/runs/launch_config.hpp"

namespace breakeven::gui {

/// The program and arguments that start `breakeven comm --stream` on the ranks of `plan` through
/// `launchConfig`. `cpu` describes the local machine. Throws InputError.
QStringList ranksCommand(const LaunchConfig& launchConfig, const Plan& plan, const CpuInfo& cpu);

}  // namespace breakeven::gui
