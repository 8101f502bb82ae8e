#include <gtest/gtest.h>

#include "core/host/openblas_kernel.hpp"
#include "core/host/resource_limits.hpp"
#include "core/host/thread_pool.hpp"
#include "tests/support/process.hpp"

namespace breakeven::test {
namespace {

TEST(OpenBlasKernel, IsOverruledOnlyWhenItLeavesTheVectorUnitIdle) {
  EXPECT_EQ(better_kernel("Prescott", SimdLevel::avx512), "SkylakeX");
  EXPECT_EQ(better_kernel("Zen", SimdLevel::avx512), "SkylakeX");
  EXPECT_EQ(better_kernel("Prescott", SimdLevel::avx2), "Haswell");
  EXPECT_EQ(better_kernel("Zen", SimdLevel::avx2), std::nullopt);
  EXPECT_EQ(better_kernel("Cooperlake", SimdLevel::avx512), std::nullopt);
  EXPECT_EQ(better_kernel("Prescott", SimdLevel::older), std::nullopt);
}

TEST(Resources, TheTightestCgroupOfVersion2Counts) {
  const TemporaryDirectory root;
  root.write("proc/self/cgroup", "0::/job/step\n");
  root.write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n");
  root.write("sys/fs/cgroup/job/cpu.max", "250000 100000\n");
  root.write("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  EXPECT_EQ(cpu_quota(root / ""), 2.5);
  EXPECT_EQ(free_host_bytes(root / ""), 8000 * 1024);
  root.write("sys/fs/cgroup/job/memory.max", "5000\n");
  root.write("sys/fs/cgroup/job/memory.current", "3000\n");
  root.write("sys/fs/cgroup/job/memory.stat", "anon 2000\ninactive_file 1000\n");
  root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
  EXPECT_EQ(free_host_bytes(root / ""), 3000);
}

TEST(Resources, CgroupsOfVersion1Count) {
  const TemporaryDirectory root;
  root.write("proc/self/cgroup", "4:memory:/box\n2:cpu,cpuacct:/box\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cpu_quota(root / ""), std::nullopt);
  root.write("sys/fs/cgroup/cpu,cpuacct/box/cpu.cfs_quota_us", "400000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/box/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/memory/box/memory.limit_in_bytes", "7000\n");
  root.write("sys/fs/cgroup/memory/box/memory.usage_in_bytes", "1000\n");
  EXPECT_EQ(cpu_quota(root / ""), 4);
  EXPECT_EQ(free_host_bytes(root / ""), 6000);
}

TEST(ThreadPool, DoesEveryItemOnceWhateverTheThreads) {
  ThreadPool thread_pool;
  for (int round = 0; round < 200; ++round) {
    std::vector<int> done(round % 37);
    thread_pool.spread(1 + round % 5, std::ssize(done),
                       [&done](std::int64_t begin, std::int64_t end) {
                         for (std::int64_t i = begin; i < end; ++i) ++done[i];
                       });
    ASSERT_EQ(done, std::vector(done.size(), 1));
    if (round % 3 == 0) thread_pool.stop_spinning();
  }
}

}  // namespace
}  // namespace breakeven::test
