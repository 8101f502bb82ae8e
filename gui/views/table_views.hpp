#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "gui/views/view_input.hpp"

namespace breakeven::gui {

/// A table column. Cells are formatted on demand, so long tables are cheap.
struct Column {
  std::string heading;
  std::string description;
  std::function<std::string(std::size_t row)> text;
  std::function<double(std::size_t row)> number;  ///< Sort key; empty to sort by `text`.
  bool isQuantity = false;  ///< If true, `number` is the displayed value, not only a sort key.
  std::string unit;         ///< Unit of `number`, if `text` scales its own unit.
};

struct Table {
  std::string title;
  std::string caption;
  std::size_t rows = 0;
  std::vector<Column> columns;
  std::function<Selection(std::size_t row)> opens;  ///< Row's link target; may be empty.
};

/// Table builders; `viewInput.focus` must be set.
Table pointsTable(const ViewInput& viewInput);
Table thresholdsTable(const ViewInput& viewInput);
Table machineTable(const ViewInput& viewInput);
Table buildComparisonTable(const ViewInput& viewInput);

/// Row indices, stably sorted by `column`.
std::vector<std::size_t> sortedRows(const Table& table, std::size_t column, bool descending);

}  // namespace breakeven::gui
