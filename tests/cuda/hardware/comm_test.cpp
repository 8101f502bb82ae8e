#include <gmock/gmock.h>

#include "core/analysis/points.hpp"
#include "core/cluster/gpu_buffers.hpp"
#include "core/io/run_file.hpp"
#include "core/model/error.hpp"
#include "tests/support/hardware_runs.hpp"
#include "tests/support/mpirun.hpp"
#include "tests/support/process.hpp"

namespace breakeven::test {
namespace {

class RealGpuBuffers : public ::testing::Test {
 protected:
  void SetUp() override {
    try {
      list_gpus();
    } catch (const MeasurementError& failure) {
      GTEST_SKIP() << failure.what();
    }
  }
};

TEST_F(RealGpuBuffers, FillExactlyTheirIntsAndNoticeAnyWrongOne) {
  const std::unique_ptr<GpuBuffers> gpu = open_gpu_buffers(0);
  const LinearSequence ramp{0xFFFFFF00, 3};
  for (const std::size_t count : {1, 2047, 2048, 100'001}) {
    const MemoryBlock on_device = gpu->on_device(4 * count);
    const MemoryBlock on_host = gpu->pinned(4 * count);
    const GpuBuffers::Ints device_pointer(reinterpret_cast<std::uint32_t*>(on_device.get()), count);
    const GpuBuffers::Ints host(reinterpret_cast<std::uint32_t*>(on_host.get()), count);
    const auto mismatches = [&] {
      gpu->compare(device_pointer, ramp);
      gpu->synchronize();
      return gpu->take_mismatch();
    };
    gpu->fill(device_pointer, ramp);
    gpu->copy(device_pointer, host);
    EXPECT_FALSE(mismatches());
    for (std::uint32_t i = 0; i < count; ++i) ASSERT_EQ(host[i], ramp.start + 3 * i);
    for (const std::size_t index : {std::size_t{0}, count / 2, count - 1}) {
      host[index] ^= 1;
      gpu->copy(host, device_pointer);
      EXPECT_TRUE(mismatches()) << index << " of " << count;
      host[index] ^= 1;
    }
  }
}

TEST_F(RealGpuBuffers, PassStagedBetweenThreeRanks) {
  if (shell("command -v mpirun").status != 0) GTEST_SKIP() << "there is no mpirun";
  const TemporaryDirectory directory;
  const ProcessResult job = shell(crowded_mpirun(3) +
                                  "breakeven comm --style gpu-staged --threads 2 --sizes 3,100000 "
                                  "--passes 0 --output " +
                                  directory / "run.jsonl");
  ASSERT_EQ(job.status, 0) << job.err;
  const std::vector<Point> points = all_points(read_run(directory / "run.jsonl"));
  EXPECT_EQ(points.size(), 6);
  for (const Point& point : points) EXPECT_EQ(point.check, VerificationStatus::passed);
}

}  // namespace
}  // namespace breakeven::test
