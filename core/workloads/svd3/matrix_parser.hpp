#pragma once

#include <array>
#include <string_view>
#include <vector>

namespace breakeven {

using Matrix3 = std::array<double, 9>;  ///< Row by row.

/// Parses an optional matrix count, then nine numbers for each matrix. Throws InputError.
std::vector<Matrix3> parse_matrices(std::string_view text);

}  // namespace breakeven
