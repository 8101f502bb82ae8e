#pragma once

#include "gui/runs/event_publisher.hpp"

namespace breakeven::gui {

/// Replays a run's events at `speed` times their measured rate.
EventSource replaying(std::function<Run()> load, double speed);

/// The subset of `recording` that `plan` selects, timed to replay in `seconds`. Throws InputError
/// if `recording` lacks a series of `plan`.
Run makeExcerpt(const Run& recording, const Plan& plan, double seconds);

}  // namespace breakeven::gui
