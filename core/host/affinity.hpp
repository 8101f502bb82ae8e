#pragma once

#include <sched.h>

namespace breakeven {

/// The CPUs that the first caller may run on. Call it before loading any library that uses OpenMP:
/// under OMP_PROC_BIND, that pins the calling thread, and every thread that it starts, to one core.
const cpu_set_t& get_initial_affinity();

/// Lets the calling thread run on all of those CPUs again.
void restore_initial_affinity();

}  // namespace breakeven
