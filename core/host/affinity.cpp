#include "core/host/affinity.hpp"

namespace breakeven {

const cpu_set_t& get_initial_affinity() {
  static const cpu_set_t affinity = [] {
    cpu_set_t cpus{};
    sched_getaffinity(0, sizeof cpus, &cpus);
    return cpus;
  }();
  return affinity;
}

void restore_initial_affinity() {
  sched_setaffinity(0, sizeof(cpu_set_t), &get_initial_affinity());
}

}  // namespace breakeven
