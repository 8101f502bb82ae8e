#include "core/util/units.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <span>
#include <string_view>

namespace breakeven {

namespace {

/// `value` in the largest of `units`, each `factor` times the one before, that keeps it at least 1.
std::string scale_to_unit(double value, double factor, std::span<const std::string_view> units) {
  std::size_t unit = 0;
  for (; unit + 1 < units.size() && value >= 999.5; ++unit) value /= factor;
  return std::format("{} {}", format_number(value), units[unit]);
}

}  // namespace

std::string format_number(double value) {
  if (value == 0 || !std::isfinite(value)) return std::format("{}", value);
  // The exponent after rounding, so that 9.996 has as many digits as 10.0.
  const double exponent = std::floor(std::log10(std::abs(value) * 1.0005));
  const double unit = std::pow(10.0, exponent - 2);
  return std::format("{:.{}f}", std::round(value / unit) * unit,
                     static_cast<int>(std::max(0.0, 2 - exponent)));
}

std::string format_seconds(double value) {
  return scale_to_unit(value * 1e9, 1000, std::to_array<std::string_view>({"ns", "µs", "ms", "s"}));
}

std::string format_bytes(double value) {
  if (value < 999.5) return std::format("{:.0f} B", value);
  return scale_to_unit(value / 1024, 1024,
                       std::to_array<std::string_view>({"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}));
}

}  // namespace breakeven
