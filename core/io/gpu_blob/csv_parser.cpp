#include "core/io/gpu_blob/csv_parser.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <set>

#include "core/io/csv.hpp"
#include "core/model/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/strings.hpp"

namespace breakeven::gpu_blob {
namespace {

enum Column { device, kernel, m, n, k, iterations, seconds, gflops, column_count };
constexpr std::array<std::string_view, column_count> column_names{
    "device", "kernel", "m", "n", "k", "iterations", "totalseconds", "gflops"};
using Columns = std::array<std::size_t, column_count>;

/// A row as written, before its shape is known.
struct RawRow {
  std::size_t line = 0;
  TransferMode mode = TransferMode::cpu;
  Dims dims;
  std::int64_t iterations = 0;
  Decimal seconds;
  Decimal gflops;

  double gigaflops() const {
    const double results =
        static_cast<double>(dims[0]) * static_cast<double>(dims.size() == 3 ? dims[1] : 1);
    return results * (2 * static_cast<double>(dims.back()) + 1) * static_cast<double>(iterations) *
           1e-9;
  }
};

/// Only the letters and digits, in lower case.
std::string key_of(std::string_view text) {
  std::string key = trim_and_lowercase(text);
  std::erase_if(key, [](char letter) {
    return (letter < 'a' || letter > 'z') && (letter < '0' || letter > '9');
  });
  return key;
}

std::optional<Columns> columns_of(Cells cells) {
  std::vector<std::string> keys;
  for (const std::string& cell : cells) keys.push_back(key_of(cell));
  Columns columns{};
  for (std::size_t i = 0; i < column_count; ++i) {
    columns[i] = static_cast<std::size_t>(std::ranges::find(keys, column_names[i]) - keys.begin());
    if (columns[i] == keys.size()) return std::nullopt;
  }
  return columns;
}

std::optional<char> detect_separator(std::string_view text) {
  constexpr std::size_t start_of_file = 4096;
  for (const char separator : {',', ';', '\t', '|'}) {
    bool found = false;
    read_csv(text.substr(0, start_of_file), separator,
             [&found](Cells cells, std::size_t) { found = found || columns_of(cells); });
    if (found) return separator;
  }
  return std::nullopt;
}

/// Parses the row's numbers into `entry` with the decimal separator `point`. Returns whether the
/// time and the rate are consistent, which determines whether "1.234" means 1.234 or 1234.
bool read_numbers(Cells cells, const Columns& columns, std::size_t rank, char point,
                  RawRow& entry) {
  const auto whole = [&](std::size_t column, std::int64_t maximum) -> std::int64_t {
    const auto number = read_decimal(cells[columns[column]], point);
    const bool fits = number && number->value <= static_cast<double>(maximum) &&
                      number->value == std::floor(number->value);
    return fits ? static_cast<std::int64_t>(number->value) : 0;
  };
  entry.dims.clear();
  for (std::size_t i = 0; i < rank; ++i) entry.dims.push_back(whole(m + i, limits::dimension));
  entry.iterations = whole(iterations, limits::reuse);
  const auto time = read_decimal(cells[columns[seconds]], point);
  const auto rate = read_decimal(cells[columns[gflops]], point);
  if (!time || !rate || entry.iterations == 0 || std::ranges::contains(entry.dims, 0)) return false;
  entry.seconds = *time;
  entry.gflops = *rate;
  // Versions of GPU-BLOB count the few flops for alpha and beta differently.
  const double max_flops = entry.gigaflops() * (1.01 + 1 / static_cast<double>(entry.dims.back()));
  const double min_flops =
      entry.gigaflops() * (0.99 - 0.5 / static_cast<double>(entry.dims.back()));
  return (time->value + time->last_place) * (rate->value + rate->last_place) >= min_flops &&
         std::max(0.0, time->value - time->last_place) * (rate->value - rate->last_place) <=
             max_flops;
}

std::optional<TransferMode> mode_named(std::string_view text) {
  static const std::map<std::string, TransferMode> modes = [] {
    std::map<std::string, TransferMode> by_key;
    for (const DeviceName& name : devices) by_key[key_of(name.in_file)] = name.mode;
    return by_key;
  }();
  const auto found = modes.find(key_of(text));
  return found == modes.end() ? std::nullopt : std::optional(found->second);
}

/// Whether the row names no kernel and no device, as in a note, a total or a row of units.
bool is_remark(Cells cells, const Columns& columns) {
  const auto cell = [&](Column column) {
    return columns[column] < cells.size() ? std::string_view(cells[columns[column]]) : "";
  };
  return cell(kernel).empty() && !mode_named(cell(device));
}

RawRow entry_of(Cells cells, const Columns& columns, std::size_t rank, std::size_t line) {
  const std::optional<TransferMode> mode = mode_named(cells[columns[device]]);
  if (!mode) throw InputError(std::format("unknown device '{:.80}'", cells[columns[device]]));

  RawRow entry{line, *mode};
  for (const char point : {'.', ','}) {
    if (read_numbers(cells, columns, rank, point, entry)) return entry;
  }
  const auto cell = [&](Column column) {
    return std::string_view(cells[columns[column]]).substr(0, 30);
  };
  throw InputError(
      std::format("M, N, K = '{}', '{}', '{}' and '{}' iterations in '{}' seconds do not give '{}' "
                  "GFLOP/s; go back to the file as GPU-BLOB wrote it",
                  cell(m), cell(n), cell(k), cell(iterations), cell(seconds), cell(gflops)));
}

/// The `FileSpec` whose shape matches all `entries`.
const FileSpec& match_file_spec(const std::vector<RawRow>& entries, const std::string& kernel_name,
                                std::string_view file_name) {
  const FileSpec* best = nullptr;
  auto furthest = entries.begin();
  for (const FileSpec& file_spec : get_file_specs()) {
    if (file_spec.kernel != kernel_name) continue;
    const auto mismatch = std::ranges::find_if(entries, [&file_spec](const RawRow& entry) {
      return !file_spec.problem.shape.find_size(entry.dims);
    });
    furthest = std::max(furthest, mismatch);
    if (mismatch == entries.end() &&
        (best == nullptr || trim_and_lowercase(file_spec.file) == trim_and_lowercase(file_name)))
      best = &file_spec;
  }
  if (best != nullptr) return *best;
  throw InputError(
      std::format("line {}: none of GPU-BLOB's shapes has the dimensions {} as well as those above",
                  furthest->line, join(furthest->dims, "x")));
}

void add_rows(const std::vector<RawRow>& entries, const FileSpec& file_spec,
              std::vector<Row>& rows) {
  // A spreadsheet drops trailing zeros, so a column is as precise as its most precise cell.
  double time_step = 1;
  double rate_step = 1;
  for (const RawRow& entry : entries) {
    time_step = std::min(time_step, entry.seconds.last_place);
    rate_step = std::min(rate_step, entry.gflops.last_place);
  }
  for (const RawRow& entry : entries) {
    const bool rate_has_more_digits =
        entry.gflops.value / rate_step > entry.seconds.value / time_step;
    const double total =
        rate_has_more_digits ? entry.gigaflops() / entry.gflops.value : entry.seconds.value;
    // Skip the row if both its time and its rate are zero.
    if (total <= 0) continue;
    rows.push_back({&file_spec, entry.mode, *file_spec.problem.shape.find_size(entry.dims),
                    entry.iterations, total / static_cast<double>(entry.iterations)});
  }
}

}  // namespace

bool has_heading(std::string_view text) { return detect_separator(text).has_value(); }

Table parse_table(std::string_view text, std::string_view file_name) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const std::optional<char> separator = detect_separator(text);
  if (!separator) throw InputError("there is no heading with GPU-BLOB's columns");

  Table table;
  std::set<std::string> unsupported_kernels;
  // Only the last line of an interrupted write can lack its line feed.
  const bool may_be_truncated = !text.ends_with('\n') && !text.ends_with('\r');
  std::optional<std::string> error_message;
  std::optional<Columns> columns;
  std::map<std::string, std::vector<RawRow>> by_kernel;
  const auto finish_table = [&] {
    for (const auto& [name, entries] : by_kernel)
      add_rows(entries, match_file_spec(entries, name, file_name), table.rows);
    by_kernel.clear();
  };
  read_csv(text, *separator, [&](Cells cells, std::size_t line) {
    if (error_message) throw InputError(*error_message);
    const bool is_whole =
        columns && *std::max_element(columns->begin(), columns->end()) < cells.size();
    if (!is_whole || key_of(cells[(*columns)[device]]) == column_names[device]) {
      // Concatenated files have one header row each.
      if (const auto heading_columns = columns_of(cells)) {
        finish_table();
        columns = heading_columns;
        return;
      }
    }
    // Ignore titles above the header row, and remarks.
    if (!columns || is_remark(cells, *columns)) return;
    try {
      if (!is_whole) throw InputError(std::format("the row ends after {} cells", cells.size()));
      const std::string name = key_of(cells[(*columns)[kernel]]);
      const auto file_spec = std::ranges::find(get_file_specs(), name, &FileSpec::kernel);
      if (file_spec != get_file_specs().end()) {
        const RawRow entry = entry_of(cells, *columns, file_spec->problem.shape.rank(), line);
        by_kernel[name].push_back(entry);
      } else if (unsupported_kernels.size() < 10 && unsupported_kernels.insert(name).second) {
        table.notes.push_back(std::format(
            "{}: the kernel '{:.80}' was left out; only sgemm, dgemm, sgemv and dgemv are read",
            file_name, cells[(*columns)[kernel]]));
      }
    } catch (const InputError& error) {
      error_message = std::format("line {}: {}", line, error.what());
    }
  });
  if (error_message && !may_be_truncated) throw InputError(*error_message);
  if (error_message)
    table.notes.push_back(std::format("{}: the last row is cut short and was left out ({})",
                                      file_name, *error_message));
  finish_table();
  return table;
}

}  // namespace breakeven::gpu_blob
