
#include <thread>

#include "core/analysis/points.hpp"
#include "core/analysis/statistics.hpp"
#include "core/util/units.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/support/hardware_runs.hpp"

namespace breakeven::bench {

// OpenBLAS's workers spin for a while after a threaded call, and might slow what follows.
void idle_workers() {
  const Plan threaded{.sizes = parse_sizes("200"), .gpu = false};
  // Too small for OpenBLAS to wake its workers.
  const Plan on_cpu{.sizes = parse_sizes("60"), .gpu = false};
  const Plan on_gpu{.sizes = on_cpu.sizes, .modes = {TransferMode::always}, .cpu = false};
  std::array<std::array<std::vector<double>, 2>, 2> seconds;
  for (int round = 0; round < 60; ++round) {
    const int spinning = round % 2;
    const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(150);
    while (std::chrono::steady_clock::now() < until)
      test::measured(spinning == 1 ? threaded : on_cpu);
    seconds[0][spinning].push_back(compute_point(test::measured(on_cpu), 0, 60).seconds);
    seconds[1][spinning].push_back(compute_point(test::measured(on_gpu), 0, 60).seconds);
  }
  for (const int side : {0, 1}) {
    mention(side == 0 ? "DGEMM 60, cpu" : "DGEMM 60, always",
            "Spinning: " + format_seconds(median(seconds[side][1])),
            "Asleep: " + format_seconds(median(seconds[side][0])));
  }
}

}  // namespace breakeven::bench
