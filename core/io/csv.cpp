#include "core/io/csv.hpp"

#include <csv.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>
#include <memory>
#include <vector>

#include "core/model/error.hpp"
#include "core/model/plan.hpp"
#include "core/util/strings.hpp"

namespace breakeven {
namespace {

/// Collects cells for libcsv, whose callbacks must not throw.
struct RowBuffer {
  std::vector<std::string> cells;
  std::size_t complete = 0;  ///< Cell count of the finished row; 0 until the row ends.

  static void add_cell(void* text, std::size_t size, void* self) {
    static_cast<RowBuffer*>(self)->cells.emplace_back(
        std::string_view(static_cast<const char*>(text), size));
  }
  static void end_row(int /*terminator*/, void* self) {
    auto& row = *static_cast<RowBuffer*>(self);
    row.complete = row.cells.size();
  }
};

/// The integer part `whole` without thousands separators; nullopt if they are misplaced.
std::optional<std::string> ungrouped(std::string_view whole) {
  std::string digits;
  std::size_t since_mark = 0;
  bool marked = false;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if (whole[i] >= '0' && whole[i] <= '9') {
      digits += whole[i];
      ++since_mark;
      continue;
    }
    std::size_t length = 0;
    for (const std::string_view mark : {".", ",", " ", "'", "\u00a0", "\u202f", "\u2019"}) {
      if (whole.substr(i).starts_with(mark)) length = mark.size();
    }
    if (length == 0 ||
        (marked ? since_mark != 3 : since_mark == 0 || since_mark > 3 || digits.front() == '0'))
      return std::nullopt;
    i += length - 1;
    marked = true;
    since_mark = 0;
  }
  return marked && since_mark != 3 ? std::nullopt : std::optional(digits);
}

}  // namespace

void read_csv(std::string_view text, char separator,
              const std::function<void(Cells, std::size_t)>& take) {
  csv_parser parser{};
  csv_init(&parser, 0);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  RowBuffer row;
  std::size_t line = 0;
  const auto hand_over = [&] {
    if (row.complete == 0) return;
    if (!std::ranges::all_of(row.cells, std::mem_fn(&std::string::empty))) take(row.cells, line);
    row.cells.clear();
    row.complete = 0;
  };
  // Parse line by line, to track the line number of each row.
  while (!text.empty()) {
    const auto* end =
        std::ranges::find_if(text, [](char letter) { return letter == '\r' || letter == '\n'; });
    auto length = static_cast<std::size_t>(end - text.begin());
    length += text.substr(length).starts_with("\r\n") ? 2 : end == text.end() ? 0 : 1;
    ++line;
    if (csv_parse(&parser, text.data(), length, RowBuffer::add_cell, RowBuffer::end_row, &row) !=
        length) {
      throw InputError(std::format("line {}: {}", line, csv_strerror(csv_error(&parser))));
    }
    text.remove_prefix(length);
    hand_over();
  }
  csv_fini(&parser, RowBuffer::add_cell, RowBuffer::end_row, &row);
  hand_over();
}

std::string csv_text(std::string_view text) {
  const bool looks_like_formula =
      !text.empty() && std::string_view("=+-@\t\r").find(text.front()) != std::string_view::npos;
  std::string cell = (looks_like_formula ? "'" : "") + std::string(text);
  if (cell.find_first_of(",;\"\r\n") == std::string::npos) return cell;
  return std::format("\"{}\"", join(split(cell, '"'), "\"\""));
}

std::optional<Decimal> read_decimal(std::string_view text, char point) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const std::string_view mantissa = text.substr(0, text.find_first_of("eE"));
  const std::string_view whole = mantissa.substr(0, mantissa.find(point));
  const std::string_view fraction = mantissa.substr(std::min(mantissa.size(), whole.size() + 1));
  std::string_view exponent = text.substr(std::min(text.size(), mantissa.size() + 1));
  if (exponent.starts_with('+')) exponent.remove_prefix(1);

  const auto read_all = [](std::string_view digits, auto& number) {
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return error == std::errc() && end == digits.data() + digits.size();
  };
  const std::optional<std::string> digits = ungrouped(whole);
  std::uint64_t significand = 0;
  short power = 0;
  if (!digits || !read_all(*digits + std::string(fraction), significand) ||
      (mantissa.size() < text.size() && !read_all(exponent, power))) {
    return std::nullopt;
  }
  // Division by an exact power of ten rounds correctly, regardless of trailing zeros in the text.
  const double decimal_digits = static_cast<double>(fraction.size()) - power;
  const double scale = std::pow(10.0, std::abs(decimal_digits));
  const double value = decimal_digits > 0 ? static_cast<double>(significand) / scale
                                          : static_cast<double>(significand) * scale;
  if (!std::isfinite(value) || !std::isfinite(scale)) return std::nullopt;
  return Decimal{value, decimal_digits > 0 ? 1 / scale : scale};
}

}  // namespace breakeven
