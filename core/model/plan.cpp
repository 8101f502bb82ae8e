#include "core/model/plan.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>

#include "core/model/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/strings.hpp"

namespace breakeven {

namespace {

/// Parses a lower-case number with an exponent or a suffix. Returns 0 unless it is an exact
/// integer. `1.000` is rejected because its point may be a thousands separator.
std::int64_t parse_scaled_count(std::string_view text) {
  static const std::map<std::string_view, double> factors{
      {"", 1}, {"k", 1e3}, {"m", 1e6}, {"g", 1e9}, {"ki", 0x1p10}, {"mi", 0x1p20}, {"gi", 0x1p30}};
  double value = 0;
  const char* suffix = std::from_chars(text.data(), text.data() + text.size(), value).ptr;
  const auto factor = factors.find(text.substr(static_cast<std::size_t>(suffix - text.data())));
  if (factor == factors.end() || (factor->first.empty() && !text.contains('e'))) return 0;
  value *= factor->second;
  const bool is_integer = std::abs(value - std::round(value)) <= 1e-15 * value;
  return is_integer && value < 1e14 ? std::llround(value) : 0;
}

}  // namespace

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (letter == separator) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

std::int64_t parse_count(std::string_view what, std::string_view text, std::int64_t maximum) {
  const std::string digits = trim_and_lowercase(text);
  std::int64_t count = 0;
  const char* end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, count).ptr != end) count = parse_scaled_count(digits);
  // Reject a leading zero, or "1,024" would parse as the list of 1 and 24.
  if (count < 1 || count > maximum || digits.starts_with('0')) {
    throw InputError(
        std::format("{} must be a whole number from 1 to {}, not '{:.80}'", what, maximum, text));
  }
  return count;
}

Dims parse_dims(std::string_view text) {
  std::string list = trim_and_lowercase(text);
  for (const std::string_view times : {"x", "×"}) {
    for (std::size_t at = 0; (at = list.find(times, at)) != std::string::npos;)
      list.replace(at, times.size(), ",");
  }
  Dims dims;
  for (const std::string& one : split(list, ','))
    dims.push_back(parse_count("a dimension", trim_and_lowercase(one), limits::dimension));
  return dims;
}

SizeSpec parse_sizes(std::string_view text) {
  const auto size = [](std::string_view digits) {
    return parse_count("a size", digits, limits::dimension);
  };
  if (const std::size_t dots = text.find(".."); dots != std::string_view::npos) {
    SizeSpec range{.low = size(text.substr(0, dots)), .high = size(text.substr(dots + 2))};
    if (range.low > range.high) {
      throw InputError(std::format("the sizes run backwards; write {}..{}", range.high, range.low));
    }
    return range;
  }
  if (std::ranges::count(text, ',') >= limits::sizes) {
    throw InputError(std::format("a list holds at most {} sizes", limits::sizes));
  }
  std::vector<std::int64_t> list;
  for (const std::string& field : split(text, ',')) list.push_back(size(field));
  std::ranges::sort(list);
  list.erase(std::ranges::unique(list).begin(), list.end());
  return {.low = list.front(), .high = list.back(), .list = list};
}

std::string to_text(const SizeSpec& sizes) {
  if (sizes.list.empty()) return std::format("{}..{}", sizes.low, sizes.high);
  return join(sizes.list, ",");
}

std::vector<TransferMode> Plan::gpu_modes() const {
  if (!gpu) return {};
  return modes.empty() ? std::vector{TransferMode::once, TransferMode::always} : modes;
}

}  // namespace breakeven
