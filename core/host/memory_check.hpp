#pragma once

#include <string_view>

namespace breakeven {

/// The bytes of `free` that remain after `needed` and a 10% reserve. Throws a PointUnavailableError
/// that names `memory_kind` if the result would be negative.
double require_free_memory(double needed, double free, std::string_view memory_kind);

}  // namespace breakeven
