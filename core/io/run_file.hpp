#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/host/file_io.hpp"
#include "core/model/run.hpp"

namespace breakeven {

inline constexpr int run_format_version = 1;

/// Each returns one line of a run file, including its line feed.
std::string serialize_header(const RunHeader& header);
std::string serialize_event(const Event& event);
/// Both throw InputError.
RunHeader parse_header(std::string_view line);
Event parse_event(std::string_view line);

/// Ignores a truncated last line. Throws an InputError with the number of the invalid line.
Run parse_run(std::string_view text);
Run read_run(const std::filesystem::path& path);
/// Whether `text` is a run file that is truncated within its header line.
bool is_truncated_header(std::string_view text);

/// The contents of the run file for `run`.
std::string serialize_run(const Run& run);

/// Appends each event to the run file immediately. Throws MeasurementError if a write fails.
class RunWriter {
 public:
  /// Creates the file. Throws InputError if `path` exists and is not empty.
  RunWriter(const std::filesystem::path& path, const RunHeader& header);
  /// Appends to an existing file, after its last complete line.
  explicit RunWriter(const std::filesystem::path& path);

  void write(const Event& event);

 private:
  AppendFile file_;
};

}  // namespace breakeven
