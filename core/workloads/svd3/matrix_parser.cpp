#include "core/workloads/svd3/matrix_parser.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>
#include <optional>
#include <string>

#include "core/model/error.hpp"

namespace breakeven {
namespace {

/// Removes the text up to the next separator from `rest`, and the separator too.
std::string_view take_until(std::string_view& rest, std::string_view separators) {
  const std::string_view taken = rest.substr(0, rest.find_first_of(separators));
  rest.remove_prefix(std::min(rest.size(), taken.size() + 1));
  return taken;
}

/// Spreadsheet error values, such as #DIV/0!, are not treated as comments.
std::string_view without_comment(std::string_view line) {
  const std::size_t mark = std::min(line.find('#'), line.size());
  const bool is_error = mark + 1 < line.size() && line[mark + 1] >= 'A' && line[mark + 1] <= 'Z';
  return is_error ? line : line.substr(0, mark);
}

/// A single comma inside a field is a decimal mark. Any other comma is a separator.
void split_entries(std::string_view line, std::vector<std::string_view>& entries) {
  entries.clear();
  while (!line.empty()) {
    std::string_view field = take_until(line, " \t\r;|\"'[]{}");
    while (field.starts_with(',')) field.remove_prefix(1);
    while (field.ends_with(',')) field.remove_suffix(1);
    const bool is_list = std::ranges::count(field, ',') > 1;
    while (!field.empty()) {
      const std::string_view entry = take_until(field, is_list ? "," : "");
      if (!entry.empty()) entries.push_back(entry);
    }
  }
}

/// Returns NaN for a number outside the range of double, and nullopt for a non-number.
std::optional<double> entry_value(std::string_view entry) {
  std::string digits(entry.substr(entry.starts_with('+') ? 1 : 0));
  if (digits.starts_with("−")) digits.replace(0, std::string_view("−").size(), "-");
  for (char& letter : digits) {
    if (letter == ',') letter = '.';
    if (letter == 'D' || letter == 'd') letter = 'e';  // Fortran's exponent.
  }
  double value = NAN;
  const char* end = digits.data() + digits.size();
  if (digits.empty() || std::from_chars(digits.data(), end, value).ptr != end) return std::nullopt;
  return value;
}

class MatrixReader {
 public:
  void read_line(std::string_view line) {
    ++line_;
    split_entries(without_comment(line), entries_);
    if (entries_.empty() || (numbers_.empty() && is_title())) return;
    for (const std::string_view entry : entries_) add(entry);
    // The count may have a line of its own or start the first one.
    const bool is_first = numbers_.size() == entries_.size();
    if (is_first) starts_with_count_ = entries_.size() % 3 == 1;
    const std::size_t width = entries_.size() - (is_first && starts_with_count_ ? 1 : 0);
    if (width > 1) is_one_column_ = false;
    if (width % 3 != 0 && odd_line_.empty())
      odd_line_ = std::format("line {} has {} numbers", line_, entries_.size());
  }

  std::vector<Matrix3> matrices() const {
    if (numbers_.empty()) throw InputError("it holds no numbers");
    if (!is_one_column_ && !odd_line_.empty())
      throw InputError(odd_line_ + "; a line must hold whole rows of three, and nothing else");
    const bool has_count = is_one_column_ ? numbers_.size() % 9 == 1 : starts_with_count_;
    const std::size_t entries = numbers_.size() - (has_count ? 1 : 0);
    if (entries == 0 || entries % 9 != 0)
      throw InputError(std::format("its {} entries do not make whole matrices of nine", entries));
    std::vector<Matrix3> all(entries / 9);
    if (has_count && numbers_.front() != static_cast<double>(all.size())) {
      throw InputError(std::format("it starts with the count {}, but holds {} matrices",
                                   numbers_.front(), all.size()));
    }
    for (std::size_t i = 0; i < entries; ++i) all[i / 9][i % 9] = numbers_[i + (has_count ? 1 : 0)];
    return all;
  }

 private:
  /// A line is a title only if at most half its entries are numbers, so that typos are reported.
  bool is_title() const {
    const auto numbers = std::ranges::count_if(
        entries_, [](std::string_view entry) { return entry_value(entry).has_value(); });
    return 2 * numbers <= std::ssize(entries_);
  }

  void add(std::string_view entry) {
    const std::optional<double> value = entry_value(entry);
    if (!value || !std::isfinite(*value))
      throw InputError(std::format("line {}: '{:.40}' is not a finite number", line_, entry));
    has_comma_ |= entry.find(',') != std::string_view::npos;
    has_point_ |= entry.find('.') != std::string_view::npos;
    if (has_comma_ && has_point_) {
      throw InputError(std::format(
          "line {}: '{:.40}' has another decimal mark than the numbers before it; write them all "
          "with a point and without thousands marks",
          line_, entry));
    }
    numbers_.push_back(*value);
  }

  std::vector<double> numbers_;
  std::vector<std::string_view> entries_;
  std::size_t line_ = 0;
  std::string odd_line_;  ///< Describes the first line whose length is not a multiple of 3.
  bool starts_with_count_ = false;
  bool is_one_column_ = true;
  bool has_comma_ = false;
  bool has_point_ = false;
};

}  // namespace

std::vector<Matrix3> parse_matrices(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.find('\0') != std::string_view::npos)
    throw InputError("it is not UTF-8 text; save it as that");
  const std::string_view line_end = text.find('\n') != std::string_view::npos ? "\n" : "\r";
  MatrixReader reader;
  while (!text.empty()) reader.read_line(take_until(text, line_end));
  return reader.matrices();
}

}  // namespace breakeven
