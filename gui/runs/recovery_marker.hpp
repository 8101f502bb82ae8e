#pragma once

#include <filesystem>
#include <optional>

/// Creates or removes the empty hidden marker file that exists beside `run` during measurement. A
/// marker whose run file has no writer indicates an aborted run.
namespace breakeven::gui {

void markUnfinished(const std::filesystem::path& run, bool unfinished);
/// The latest aborted run in `directory`.
std::optional<std::filesystem::path> findLatestAbortedRun(const std::filesystem::path& directory);

}  // namespace breakeven::gui
