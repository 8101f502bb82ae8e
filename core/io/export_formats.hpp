#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/run.hpp"

namespace breakeven {

struct ExportResult {
  /// File contents by path relative to the output directory. A single-file export uses the empty
  /// path.
  std::map<std::string, std::string> files;
  /// Warnings for the user, such as series that the format cannot represent.
  std::vector<std::string> warnings;
};

struct ExportFormat {
  std::string_view name;
  std::string_view ending;  ///< File extension; empty if the output is a directory.
  std::string_view description;
  /// Throws InputError if the run has no data that this format can represent.
  ExportResult (*make)(const Run&);
};

std::span<const ExportFormat> export_formats();

/// Throws InputError before it writes anything if a file exists and `overwrite` is false, if a file
/// holds measurements in another format, or if the directory holds GPU-BLOB files of another run.
void write_export(const ExportResult& what, const std::filesystem::path& path, bool overwrite);

}  // namespace breakeven
