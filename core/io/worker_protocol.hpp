#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/model/refinement_range.hpp"
#include "core/model/run.hpp"

/// The protocol between a parent process and its `breakeven stream` worker. The worker reads one
/// request from stdin, and writes the lines of a run file and Progress events to stdout. It then
/// obeys the lines `pause` and `continue`, and stops when stdin closes.
namespace breakeven {

inline constexpr std::string_view pause_line = "pause\n";
inline constexpr std::string_view continue_line = "continue\n";
/// A parent on the same machine reports when it uses a core; see RunControl::set_busy.
inline constexpr std::string_view busy_line = "busy\n";
inline constexpr std::string_view idle_line = "idle\n";

struct WorkerRequest {
  Plan plan;
  /// A run to resume instead of `plan`. The worker sends back only its header and the new events.
  std::optional<Run> run;
  std::optional<Run> against;
  std::optional<RefinementRange> refinement_range;
};

std::string serialize_request(const WorkerRequest& request);
/// Throws InputError.
WorkerRequest parse_request(std::string_view line);

}  // namespace breakeven
