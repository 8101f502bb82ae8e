#include "core/host/memory_check.hpp"

#include <algorithm>
#include <format>

#include "core/model/error.hpp"
#include "core/util/units.hpp"

namespace breakeven {

double require_free_memory(double needed, double free, std::string_view memory_kind) {
  constexpr double usable_share = 0.9;
  const double usable = usable_share * free;
  if (needed > usable) {
    throw PointUnavailableError(
        SkipCause::memory,
        std::format("it needs {} more {} memory, and {} can be spared", format_bytes(needed),
                    memory_kind, format_bytes(std::max(0.0, usable))));
  }
  return usable - needed;
}

}  // namespace breakeven
