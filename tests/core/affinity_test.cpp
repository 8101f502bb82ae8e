#include <cstdlib>
#include <latch>
#include <thread>

#include "core/host/affinity.hpp"
#include "core/host/blas_library.hpp"
#include "core/host/contention.hpp"
#include "core/host/thread_pool.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/process.hpp"

namespace breakeven::test {
namespace {

int count_allowed_cpus() {
  cpu_set_t cpus{};
  sched_getaffinity(0, sizeof cpus, &cpus);
  return CPU_COUNT(&cpus);
}

TEST(Affinity, LoadingAnOpenMpLibraryDoesNotPinTheCaller) {
  const int expected = CPU_COUNT(&get_initial_affinity());
  setenv("OMP_PROC_BIND", "spread", 1);
  setenv("OMP_PLACES", "cores", 1);
  const BlasLibrary blas("blis", expected);
  EXPECT_EQ(count_allowed_cpus(), expected);
}

TEST(Affinity, PoolThreadsDoNotInheritThePinningOfTheirCreator) {
  const int expected = CPU_COUNT(&get_initial_affinity());
  cpu_set_t one_cpu{};
  CPU_SET(sched_getcpu(), &one_cpu);
  sched_setaffinity(0, sizeof one_cpu, &one_cpu);
  std::latch both_started(2);
  std::array<int, 2> counts{};
  ThreadPool().spread(2, 2, [&](std::int64_t index, std::int64_t /*end*/) {
    both_started.arrive_and_wait();
    counts[index] = count_allowed_cpus();
  });
  restore_initial_affinity();
  EXPECT_THAT(counts, ElementsAre(1, expected));
}

TEST(Contention, BusyProcessesAreMeasured) {
  const int cpu_count = CPU_COUNT(&get_initial_affinity());
  Process load("for i in $(seq " + std::to_string(cpu_count) +
               "); do timeout 1 sh -c 'while :; do :; done' & done; wait");
  ContentionMonitor monitor;
  std::this_thread::sleep_for(std::chrono::milliseconds(600));
  EXPECT_GT(monitor.measure(), 1.0 / (2 * cpu_count));
  load.wait();
}

}  // namespace
}  // namespace breakeven::test
