
#include <format>

#include "core/host/resource_limits.hpp"
#include "core/workloads/gemm/gemm.hpp"
#include "core/workloads/random_inputs.hpp"
#include "tests/core/property.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/hardware_runs.hpp"
#include "tests/support/reference_gemm.hpp"

namespace breakeven::test {
namespace {

/// What the check says of a GEMM with this flaw.
template <class T>
std::optional<std::string> fault_of(const Problem& problem, InjectedDefect defect,
                                    std::uint64_t seed = 1) {
  const SizedProblem task{problem, problem.shape.size_at_least(1).value()};
  const Product p = gemm_product(task);
  std::vector<std::vector<T>> data;
  std::vector<std::byte*> addresses;
  for (const Operand& operand : p.operands()) {
    const std::span bytes = std::as_writable_bytes(
        std::span(data.emplace_back(operand.pitch * operand.columns / sizeof(T), NAN)));
    if (operand.read) fill_random(bytes, problem.precision, 3 * seed + data.size());
    addresses.push_back(bytes.data());
  }
  const Verifier verifier = gemm_workload().verifier(task, addresses, seed);
  plain_gemm<T>(p.a.transposed, p.b.transposed, p.m, p.n, p.k, static_cast<T>(p.alpha),
                data[0].data(), p.a.leading, data[1].data(), p.b.leading, static_cast<T>(p.beta),
                data[2].data(), p.c.leading, defect);
  return verifier(addresses).fault;
}

Problem any_gemm(Precision precision) {
  const auto flag = [] { return any_from(0, 1) == 0 ? "n" : "t"; };
  return {"gemm",
          precision,
          Shape(std::format("{},{},{}", any_from(3, 30), any_from(1, 30), any_from(1, 60))),
          {{"transa", flag()},
           {"transb", flag()},
           {"alpha", std::to_string(any_from(1, 9))},
           {"beta", std::to_string(any_from(-1, 1))},
           {"lda", "61"},
           {"ldb", "67"},
           {"ldc", "31"}}};
}

TEST(ResultCheck, PassesRightResultsAndFailsEachDefect) {
  check_property([] {
    const Problem single = any_gemm(Precision::fp32);
    const Problem twice = any_gemm(Precision::fp64);
    const auto seed = static_cast<std::uint64_t>(any_from(0, 1000));
    RC_ASSERT(!fault_of<float>(single, InjectedDefect::none, seed));
    RC_ASSERT(!fault_of<double>(twice, InjectedDefect::none, seed));
    for (const InjectedDefect defect : {InjectedDefect::wrong_element, InjectedDefect::nan,
                                        InjectedDefect::unwritten, InjectedDefect::tf32}) {
      RC_ASSERT(fault_of<float>(single, defect, seed).has_value());
      RC_ASSERT(fault_of<double>(twice, defect, seed).has_value());
    }
  });
}

TEST(ResultCheck, StillTellsTf32FromFp32InLongSums) {
  const Problem problem{"gemm", Precision::fp32, Shape("8,4,65536")};
  EXPECT_EQ(fault_of<float>(problem, InjectedDefect::none), std::nullopt);
  EXPECT_THAT(fault_of<float>(problem, InjectedDefect::tf32).value(), HasSubstr("relative error"));
}

TEST(Inputs, AreSeededSignedNormalAndUseTheWholeMantissa) {
  const auto numbers = [](std::uint64_t seed) {
    std::vector<float> values(1000);
    fill_random(std::as_writable_bytes(std::span(values)), Precision::fp32, seed);
    return values;
  };
  const std::vector<float> values = numbers(1);
  EXPECT_EQ(values, numbers(1));
  EXPECT_NE(values, numbers(2));
  const auto about_half = ::testing::AllOf(::testing::Gt(440), ::testing::Lt(560));
  EXPECT_THAT(std::ranges::count_if(values, [](float value) { return value < 0; }), about_half);
  EXPECT_THAT(std::ranges::count_if(
                  values, [](float value) { return std::bit_cast<std::uint32_t>(value) % 2 == 1; }),
              about_half);
  for (const float value : values) EXPECT_TRUE(std::abs(value) >= 0.0625F && std::abs(value) < 1);
}

TEST(Inputs, DoNotDependOnHowManyThreadsMakeThem) {
  std::vector<float> shared(5'000'001);
  std::vector<float> alone(4'000'000);
  fill_random(std::as_writable_bytes(std::span(shared)), Precision::fp32, 1);
  fill_random(std::as_writable_bytes(std::span(alone)), Precision::fp32, 1);
  EXPECT_TRUE(std::equal(alone.begin(), alone.end(), shared.begin()));
  EXPECT_NE(shared.back(), 0);
}

TEST(OperationCounts, FollowsGpuBlobsCounts) {
  const OperationCounts gemm =
      compute_operation_counts({{"gemm", Precision::fp64, Shape("2,3,5")}, 5});
  EXPECT_EQ(gemm.flops, 2 * 30 + 6);
  EXPECT_EQ(gemm.bytes, (10 + 15 + 6) * 8);
  EXPECT_EQ(gemm.bytes_read, (10 + 15) * 8);
  const OperationCounts gemv =
      compute_operation_counts({{"gemv", Precision::fp32, Shape("2,5"), {{"beta", "1"}}}, 5});
  EXPECT_EQ(gemv.flops, 2 * 10 + 3 * 2);
  EXPECT_EQ(gemv.bytes_read, (10 + 5 + 2) * 4);
}

TEST(OpenBlas, PassesEveryShapeWithEveryOption) {
  for (const Options& options : {Options{},
                                 {{"transa", "t"}, {"beta", "-2"}, {"lda", "16d+33"}},
                                 {{"transb", "t"}, {"alpha", "1e-6"}, {"ldc", "200"}}}) {
    const auto run = measured({.workloads = {"gemm", "gemv"},
                               .precisions = {Precision::fp32, Precision::fp64},
                               .shapes = {"all"},
                               .sizes = parse_sizes("16,160"),
                               .options = options,
                               .gpu = false});
    const std::vector<Point> points = all_points(run);
    EXPECT_EQ(points.size(), 56);
    for (const Point& point : points) {
      EXPECT_EQ(point.check, VerificationStatus::passed) << point.fault;
      EXPECT_GE(point.samples, 5);
    }
  }
}

TEST(OpenBlas, ASizeIsSkippedIfItsOperandsFitAndItsCheckDoesNot) {
  // A row takes 8 bytes of the operands, and 32 or more of the check.
  const auto rows = static_cast<std::int64_t>(free_host_bytes() / 24);
  if (rows > 2'000'000'000) GTEST_SKIP() << "this machine has room for any vector";
  const auto run = measured({.workloads = {"gemv"},
                             .precisions = {Precision::fp32},
                             .shapes = {"d,1"},
                             .sizes = parse_sizes(std::to_string(rows)),
                             .gpu = false});
  EXPECT_EQ(run.skips(0).at(rows).cause, SkipCause::memory);
}

TEST(OpenBlas, SizesThatCannotRunAreSkippedWithTheReason) {
  const auto run =
      measured({.sizes = parse_sizes("8,20"), .options = {{"lda", "10"}}, .gpu = false});
  EXPECT_TRUE(run.measurements(0).contains(8));
  EXPECT_THAT(run.skips(0).at(20).reason, HasSubstr("leading dimension"));
  EXPECT_THAT(measured({.sizes = parse_sizes("2000000000"), .gpu = false})
                  .skips(0)
                  .at(2'000'000'000)
                  .reason,
              HasSubstr("it needs 83.3 EiB more host memory"));
}

}  // namespace
}  // namespace breakeven::test
