#include <breakeven/svd3_cuda.hpp>

#include "tests/cuda/mode_plans.hpp"
#include "tests/support/svd3_batch.hpp"

namespace breakeven::test {
namespace {

class Svd3OnGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    if (const MachineInfo machine = runner().machine(); !machine.gpu)
      GTEST_SKIP() << machine.no_gpu;
  }

  /// The arrays have just the size of the batch, so that a memory checker sees any stray access.
  template <class T>
  static void decompose(const Svd3Batch<T>& host) {
    const auto copy_to_device = [&host](const T* numbers, std::size_t each) {
      const std::size_t bytes = host.stride * each * sizeof(T);
      void* device_pointer = nullptr;
      EXPECT_EQ(cudaMalloc(&device_pointer, bytes), cudaSuccess);
      EXPECT_EQ(cudaMemcpy(device_pointer, numbers, bytes, cudaMemcpyHostToDevice), cudaSuccess);
      return std::shared_ptr<T>(static_cast<T*>(device_pointer), cudaFree);
    };
    const auto matrices = copy_to_device(host.matrices, svd3_inputs);
    const auto factors = copy_to_device(host.factors, svd3_outputs);
    EXPECT_EQ(
        svd3_async({matrices.get(), factors.get(), host.count, host.layout, host.stride}, nullptr),
        cudaSuccess);
    EXPECT_EQ(cudaMemcpy(host.factors, factors.get(), host.stride * svd3_outputs * sizeof(T),
                         cudaMemcpyDeviceToHost),
              cudaSuccess);
  }

  template <class Trial>
  static void in_every_form(Trial trial) {
    for (const char* layout : {"soa", "aos"}) {
      trial(float{}, layout);
      trial(double{}, layout);
    }
  }

  static Plan svd3_plan(std::vector<TransferMode> modes, Options options, std::string_view sizes) {
    return {.workloads = {"svd3"},
            .precisions = {Precision::fp32, Precision::fp64},
            .sizes = parse_sizes(sizes),
            .reuse = {2},
            .modes = std::move(modes),
            .hosts = {HostMemoryKind::pinned, HostMemoryKind::pageable},
            .impls = {Implementation::library, Implementation::own},
            .options = std::move(options),
            .cpu = false};
  }
};

TEST_F(Svd3OnGpu, ResidualIsWithinToleranceForEveryGenerator) {
  in_every_form([]<class T>(T, const char* layout) {
    for (const std::string_view family : svd3_families()) {
      const Svd3Operands<T> operands(svd3_trial_count(family, 100'001),
                                     {{"input", std::string(family)}, {"layout", layout}});
      decompose(operands.batch());
      const VerificationResult finding = operands.finding();
      EXPECT_EQ(finding.fault, std::nullopt) << family;
      EXPECT_LE(finding.error.value_or(1), svd3_promise<T>) << family;
    }
  });
}

TEST_F(Svd3OnGpu, ANanSpoilsOnlyItsOwnMatrixWhateverTheCountAndStride) {
  in_every_form([]<class T>(T, const char* layout) {
    const Svd3Operands<T> clean(1100, {{"layout", layout}});
    decompose(clean.batch());
    const Svd3Batch<T> expected = clean.batch();
    for (const std::size_t count : {1, 31, 33, 129, 512, 1099}) {
      const std::size_t stride = count + count % 3;
      std::vector<T> matrices(stride * svd3_inputs);
      std::vector<T> factors(stride * svd3_outputs, 7);
      const Svd3Batch<T> batch{matrices.data(), factors.data(), count, expected.layout, stride};
      for (std::size_t i = 0; i < count * 9; ++i)
        const_cast<T&>(batch.entry(i / 9, i % 9)) = expected.entry(i / 9, i % 9);
      for (std::size_t i = 4; i < count; i += 5)
        const_cast<T&>(batch.entry(i, i % 9)) = i % 2 == 0 ? NAN : INFINITY;
      decompose(batch);
      for (std::size_t i = 0; i < stride; ++i) {
        for (int k = 0; k < svd3_outputs; ++k) {
          const T result = batch.factor(i, k);
          ASSERT_TRUE(i >= count   ? result == 7
                      : i % 5 == 4 ? std::isnan(result)
                                   : result == expected.factor(i, k))
              << layout << " " << count << " " << i;
        }
      }
    }
  });
}

TEST_F(Svd3OnGpu, RefusesABatchThatIsNotValid) {
  EXPECT_EQ(svd3_async(Svd3Batch<float>{.count = 1}, nullptr), cudaErrorInvalidValue);
  EXPECT_EQ(svd3_async(Svd3Batch<double>{}, nullptr), cudaSuccess);
}

TEST_F(Svd3OnGpu, EveryModePassesWithTheLibraryAndOurOwn) {
  const std::vector modes{TransferMode::once, TransferMode::always, TransferMode::resident,
                          TransferMode::pipelined, TransferMode::zero_copy};
  expect_all_passed(measured(svd3_plan(modes, {{"input", "hard"}}, "1,1001")));
  expect_all_passed(measured(svd3_plan(modes, {{"layout", "aos"}, {"graph", "on"}}, "77")));
}

TEST_F(Svd3OnGpu, PipelinedPassesWithLittleMemory) {
  for (const char* layout : {"soa", "aos"}) {
    Plan plan = svd3_plan({TransferMode::pipelined}, {{"layout", layout}}, "5003");
    plan.device_memory = 300'000;
    expect_all_passed(measured(plan));
  }
}

TEST_F(Svd3OnGpu, TheLibraryWorksThroughSeveralChunks) {
  expect_all_passed(measured(svd3_plan({TransferMode::resident}, {}, "33001")));
}

}  // namespace
}  // namespace breakeven::test
