#include "core/host/contention.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <fstream>
#include <limits>
#include <string>

#include "core/host/affinity.hpp"

namespace breakeven {

ContentionMonitor::Counters ContentionMonitor::read_counters() {
  double busy_ticks = 0;
  std::ifstream stream("/proc/stat");
  for (std::string label; stream >> label && label.starts_with("cpu");
       stream.ignore(std::numeric_limits<std::streamsize>::max(), '\n')) {
    if (label == "cpu" || !CPU_ISSET(std::stoi(label.substr(3)), &get_initial_affinity())) continue;
    std::array<double, 8> ticks{};
    for (double& count : ticks) stream >> count;
    const auto [user, nice, system, idle, iowait, irq, softirq, steal] = ticks;
    busy_ticks += user + nice + system + irq + softirq + steal;
  }
  return {std::chrono::steady_clock::now(), busy_ticks / static_cast<double>(sysconf(_SC_CLK_TCK)) -
                                                static_cast<double>(std::clock()) / CLOCKS_PER_SEC};
}

double ContentionMonitor::measure() {
  // The kernel counts in ticks of 10 ms.
  constexpr std::chrono::milliseconds min_interval{200};
  if (std::chrono::steady_clock::now() - start_.time < min_interval) return fraction_;
  const Counters end = read_counters();
  const double available_seconds = std::chrono::duration<double>(end.time - start_.time).count() *
                                   std::max(1, CPU_COUNT(&get_initial_affinity()));
  fraction_ =
      std::clamp((end.other_cpu_seconds - start_.other_cpu_seconds) / available_seconds, 0.0, 1.0);
  start_ = end;
  return fraction_;
}

}  // namespace breakeven
