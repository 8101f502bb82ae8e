#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/gpu_blob/format.hpp"

namespace breakeven::gpu_blob {

struct Row {
  const FileSpec* file_spec = nullptr;
  TransferMode mode = TransferMode::cpu;
  std::int64_t size = 0;
  std::int64_t iterations = 0;
  double seconds = 0;  ///< Per call.
};

struct Table {
  std::vector<Row> rows;
  /// Describes the omitted rows: unsupported kernels, and a truncated last row.
  std::vector<std::string> notes;
};

/// Whether `text` has GPU-BLOB's header row near its start.
bool has_heading(std::string_view text);

/// Parses one file, also after a spreadsheet has reformatted it. The dimensions determine the
/// shape; `file_name` is used only if several shapes match. Throws an InputError with the line
/// number.
Table parse_table(std::string_view text, std::string_view file_name);

}  // namespace breakeven::gpu_blob
