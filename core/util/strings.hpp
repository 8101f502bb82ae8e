#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <format>
#include <iterator>
#include <ranges>
#include <string>
#include <string_view>

namespace breakeven {

/// Formats each of `values` and concatenates them with `separator`. GCC 13 cannot format ranges.
template <std::ranges::input_range Range>
std::string join(const Range& values, std::string_view separator) {
  std::string text;
  for (std::string_view prefix; const auto& value : values) {
    std::format_to(std::back_inserter(text), "{}{}", prefix, value);
    prefix = separator;
  }
  return text;
}

/// The shortest text that parses back to `value`, with an exponent only below 1e-4 or from 1e16 on.
/// Run files compare option values as this text.
inline std::string format_exact(double value) {
  if (std::abs(value) < 1e-4 || std::abs(value) >= 1e16) return std::format("{}", value);
  std::array<char, 32> buffer{};
  return {buffer.data(),
          std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::fixed).ptr};
}

/// Converts ASCII letters only, independently of the locale.
inline std::string to_upper_case(std::string_view original) {
  std::string text(original);
  for (char& character : text) {
    if (character >= 'a' && character <= 'z') character = static_cast<char>(character - 'a' + 'A');
  }
  return text;
}

}  // namespace breakeven
