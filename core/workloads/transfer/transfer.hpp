#pragma once

#include "core/workloads/workload.hpp"

namespace breakeven {

/// Computes nothing, so that an iteration measures only the host-device transfer.
const Workload& transfer_workload();

}  // namespace breakeven
