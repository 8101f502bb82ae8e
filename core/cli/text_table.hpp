#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace breakeven::cli {

/// Text in aligned columns.
class TextTable {
 public:
  using Row = std::vector<std::string>;

  /// `alignment` has `<` or `>` for each column.
  explicit TextTable(std::string_view alignment) : alignment_(alignment) {}

  void add(Row row);
  std::size_t rows() const { return rows_.size(); }
  std::string text(std::string_view indent = "") const;

 private:
  std::string alignment_;
  std::vector<Row> rows_;
};

/// `text` without control characters, so that a file cannot inject terminal escape sequences.
std::string printable(std::string_view text);

}  // namespace breakeven::cli
