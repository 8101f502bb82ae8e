#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace breakeven {

using Cells = std::span<const std::string>;

/// Calls `take` with the cells and the line number of each non-blank row.
void read_csv(std::string_view text, char separator,
              const std::function<void(Cells, std::size_t)>& take);

/// Escapes `text` as one cell that a spreadsheet will not evaluate as a formula.
std::string csv_text(std::string_view text);

struct Decimal {
  double value = 0;
  double last_place = 1;  ///< Place value of the last digit.
};

/// Parses a number as a spreadsheet formats it. The decimal separator `point` is `.` or `,`; the
/// other character, a space or an apostrophe may be the thousands separator.
std::optional<Decimal> read_decimal(std::string_view text, char point);

}  // namespace breakeven
