#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace breakeven {

/// Throws InputError if the file cannot be read or holds more than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::int64_t max_bytes);

/// The first `max_bytes` of a regular file. Empty for anything else, or if it cannot be read.
std::string read_file_prefix(const std::filesystem::path& path, std::size_t max_bytes);

/// Replaces the file atomically. Follows symbolic links, preserves permissions, and writes directly
/// to a device or a pipe. Throws MeasurementError.
void replace_file(const std::filesystem::path& path, std::string_view text);

/// An append-only file, locked so that only one process writes it at a time.
class AppendFile {
 public:
  enum class Open { create, existing };

  /// Throws InputError.
  AppendFile(std::filesystem::path path, Open how);

  /// Keeps only the first `bytes` bytes. Throws MeasurementError.
  void truncate(std::size_t bytes);
  /// Flushes `text` to the operating system before returning. Throws MeasurementError.
  void append(std::string_view text);

 private:
  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace breakeven
