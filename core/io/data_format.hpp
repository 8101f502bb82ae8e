#pragma once

#include <cstddef>
#include <string_view>

namespace breakeven {

/// The formats that hold measurements.
enum class DataFormat { none, run, gpu_blob };

/// Number of leading bytes of a file that `detect_data_format` needs.
inline constexpr std::size_t format_prefix_bytes = 4096;

DataFormat detect_data_format(std::string_view text);

}  // namespace breakeven
