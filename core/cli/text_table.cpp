#include "core/cli/text_table.hpp"

#include <algorithm>
#include <format>

namespace breakeven::cli {
namespace {

std::size_t width_of(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(
      result, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, '?');
  return result;
}

void TextTable::add(Row row) {
  row.resize(alignment_.size());
  for (std::string& cell : row) cell = printable(cell);
  rows_.push_back(std::move(row));
}

std::string TextTable::text(std::string_view indent) const {
  std::vector<std::size_t> widths(alignment_.size());
  for (const Row& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string result;
  for (const Row& row : rows_) {
    std::string line(indent);
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - width_of(row[i]), ' ');
      line += alignment_[i] == '>' ? std::format("{}{}  ", padding, row[i])
                                   : std::format("{}{}  ", row[i], padding);
    }
    result.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
  }
  return result;
}

}  // namespace breakeven::cli
