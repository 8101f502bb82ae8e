#pragma once

#include <optional>
#include <string>

#include "core/model/machine_info.hpp"

namespace breakeven {

struct PropertyChange {
  std::string key;  ///< As in `breakeven info --json`, such as `blas.kernel`.
  std::string before;
  std::string after;
};

/// The first property that affects timings and differs between `before` and `after`. Host memory
/// size and the OS kernel release can change with a reboot and are ignored. The GPU is compared
/// only if `before` has one.
std::optional<PropertyChange> find_timing_relevant_change(const MachineInfo& before,
                                                          const MachineInfo& after);

}  // namespace breakeven
