#pragma once

#include <string>

namespace breakeven {

/// Three significant digits without an exponent: "0.0123", "383", "51200".
std::string format_number(double value);
/// Formats `value` seconds with a scaled unit, such as "12.3 µs".
std::string format_seconds(double value);
/// Formats `value` bytes with a binary unit, such as "1.50 GiB".
std::string format_bytes(double value);

}  // namespace breakeven
