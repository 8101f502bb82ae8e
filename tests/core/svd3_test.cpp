#include <cstring>
#include <limits>

#include "core/analysis/points.hpp"
#include "tests/core/property.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/hardware_runs.hpp"
#include "tests/support/svd3_batch.hpp"

namespace breakeven::test {
namespace {

template <class T>
class Svd3OnCpu : public ::testing::Test {};
using Svd3Types = ::testing::Types<float, double>;
TYPED_TEST_SUITE(Svd3OnCpu, Svd3Types);

std::vector<Vectors> usable_vectors() {
  std::vector all{Vectors::none, Vectors::avx2, Vectors::avx512};
  std::erase_if(all, [](Vectors vectors) { return vectors > widest_vectors(); });
  return all;
}

TYPED_TEST(Svd3OnCpu, ResidualIsWithinToleranceForEveryGenerator) {
  for (const std::string_view family : svd3_families()) {
    for (const Vectors vectors : usable_vectors()) {
      const bool is_widest = vectors == widest_vectors();
      const Svd3Operands<TypeParam> operands(is_widest ? svd3_trial_count(family, 200'000) : 20'000,
                                             {{"input", std::string(family)}});
      svd3(operands.batch(), 0, SIZE_MAX, vectors);
      const VerificationResult finding = operands.finding();
      EXPECT_EQ(finding.fault, std::nullopt) << family;
      EXPECT_LE(finding.error.value_or(1), svd3_promise<TypeParam>) << family;
    }
  }
}

TYPED_TEST(Svd3OnCpu, GivesTheKnownValuesWithTheSignOfTheDeterminant) {
  const Svd3Operands<TypeParam> hard(10, {{"input", "hard"}});
  const auto batch = hard.batch();
  svd3(batch);
  EXPECT_NEAR(batch.factor(0, 10), 1.567162, 1e-6);
  // det [1 2 3; 4 5 6; 7 8 10] = -3
  EXPECT_NEAR(1e21 * batch.factor(1, 9) * batch.factor(1, 10) * batch.factor(1, 11), -3, 1e-4);
  for (const int k : {9, 10, 11}) {
    EXPECT_NEAR(batch.factor(4, k), 1, 1e-6);
    EXPECT_EQ(batch.factor(5, k), 0);
    EXPECT_NEAR(batch.factor(8, k), k == 11 ? -1 : 1, 1e-6);
  }
}

TYPED_TEST(Svd3OnCpu, IsAccurateFromDenormalsToNearOverflow) {
  using Limits = std::numeric_limits<TypeParam>;
  constexpr int minimum = Limits::min_exponent - Limits::digits;
  const Svd3Operands<TypeParam> operands(Limits::max_exponent - 1 - minimum, {});
  for (int i = 0; i < operands.task().size; ++i) {
    for (int k = 0; k < svd3_inputs; ++k)
      operands.entry(i, k) = std::ldexp(operands.entry(i, k), minimum + i);
  }
  svd3(operands.batch());
  EXPECT_LE(operands.finding().error.value_or(1), svd3_promise<TypeParam>);
}

TYPED_TEST(Svd3OnCpu, ANanOrAnInfinitySpoilsOnlyItsOwnMatrix) {
  for (const Vectors vectors : usable_vectors()) {
    const Svd3Operands<TypeParam> clean(90, {});
    const Svd3Operands<TypeParam> corrupted(90, {});
    for (int i = 0; i < 90; i += 5) corrupted.entry(i, i / 5 % 9) = i < 45 ? NAN : -INFINITY;
    svd3(clean.batch(), 0, 90, vectors);
    svd3(corrupted.batch(), 0, 90, vectors);
    for (int i = 0; i < 90; ++i) {
      for (int k = 0; k < svd3_outputs; ++k) {
        const TypeParam result = corrupted.batch().factor(i, k);
        EXPECT_TRUE(i % 5 == 0 ? std::isnan(result) : result == clean.batch().factor(i, k)) << i;
      }
    }
  }
}

TYPED_TEST(Svd3OnCpu, WritesItsRangeAloneWhateverTheLayoutAndAlignment) {
  const Svd3Operands<TypeParam> whole(200, {});
  svd3(whole.batch());
  check_property([&whole] {
    const std::size_t count = any_from(0, 200);
    const std::size_t stride = count + any_from(0, 5);
    const std::size_t first = any_from(0, 100);
    const std::size_t last = any_from(0, 220);
    std::vector<TypeParam> matrices(stride * svd3_inputs);
    std::vector<TypeParam> factors(stride * svd3_outputs, 7);
    const Svd3Batch<TypeParam> batch{matrices.data(), factors.data(), count,
                                     any_from(0, 1) == 0 ? Svd3Layout::soa : Svd3Layout::aos,
                                     stride};
    for (std::size_t i = 0; i < count * svd3_inputs; ++i)
      const_cast<TypeParam&>(batch.entry(i / 9, i % 9)) = whole.entry(i / 9, i % 9);
    svd3(batch, first, last);
    const auto expected = whole.batch();
    for (std::size_t i = 0; i < stride; ++i) {
      const bool is_in_range = first <= i && i < std::min(last, count);
      for (int k = 0; k < svd3_outputs; ++k)
        RC_ASSERT(batch.factor(i, k) == (is_in_range ? expected.factor(i, k) : 7));
    }
  });
}

TYPED_TEST(Svd3OnCpu, StreamsLargeResultsInEitherLayoutFromSeveralThreads) {
  for (const char* layout : {"soa", "aos"}) {
    const Svd3Operands<TypeParam> operands(250'007, {{"layout", layout}});
    share_matrices(3, 250'007, 101,
                   [batch = operands.batch()](std::size_t first, std::size_t last) {
                     svd3(batch, first, last);
                   });
    EXPECT_EQ(operands.finding().fault, std::nullopt);
  }
}

TEST(Svd3, RefusesABatchThatIsNotValid) {
  std::array<float, 60> numbers{};
  EXPECT_THROW(svd3<float>({nullptr, numbers.data(), 1}), std::invalid_argument);
  EXPECT_THROW(svd3<float>({numbers.data(), &numbers[18], 2, Svd3Layout::soa, 1}),
               std::invalid_argument);
  EXPECT_NO_THROW(svd3<float>({}));
}

TEST(Svd3, TheCheckNamesEachKindOfDefectAndItsMatrix) {
  const auto fault_after = [](const std::function<void(float*)>& spoil) {
    const Svd3Operands<float> operands(50, {{"layout", "aos"}});
    svd3(operands.batch());
    spoil(&operands.batch().factor(49, 0));
    return operands.finding().fault.value_or("none");
  };
  EXPECT_EQ(fault_after([](float*) {}), "none");
  EXPECT_THAT(fault_after([](float* f) { f[9] *= 1.0001F; }),
              HasSubstr("matrix 50: U S V^T differs"));
  EXPECT_THAT(fault_after([](float* f) { f[20] = NAN; }), HasSubstr("not finite"));
  EXPECT_THAT(fault_after([](float* f) { std::swap(f[9], f[10]); }), HasSubstr("out of order"));
  // These two leave the product as it was.
  const auto scale_last_column = [](float factor) {
    return [factor](float* f) {
      for (const int k : {2, 5, 8}) f[k] *= factor;
      f[11] /= factor;
    };
  };
  EXPECT_THAT(fault_after(scale_last_column(-1)), HasSubstr("reflection"));
  EXPECT_THAT(fault_after(scale_last_column(1.0001F)), HasSubstr("not orthogonal"));
}

TEST(Svd3, TheIntegerFamilyContainsEachMatrixOnce) {
  std::vector<char> seen(integer_matrices);
  const MatrixGenerator& family = matrix_families()[choose("family", "integers", svd3_families())];
  for (std::int64_t index = 0; index < integer_matrices; ++index) {
    double number = 0;
    for (const double entry : family.member(index, 1)) number = 5 * number + entry + 2;
    seen.at(static_cast<std::size_t>(number)) = 1;
  }
  EXPECT_EQ(std::memchr(seen.data(), 0, seen.size()), nullptr);
}

TEST(Svd3, ItsSubproblemsFitAndTogetherGiveTheWholeResult) {
  check_property([] {
    const Svd3Operands<float> whole(any_from(1, 700), {{"layout", any_from(0, 1) ? "soa" : "aos"}});
    const PartitionSpec partition_spec{static_cast<int>(any_from(1, 16)),
                                       static_cast<double>(any_from(1400, 90'000))};
    const std::vector<Operand> operands = svd3_workload().operands(whole.task());
    for (const Subproblem& subproblem : svd3_workload().partition(whole.task(), partition_spec)) {
      const Svd3Operands<float> part(subproblem.task().size, subproblem.problem.options);
      const std::vector<Operand> slices = svd3_workload().operands(subproblem.task());
      const auto move_slice = [&](std::size_t i) {
        RC_ASSERT(slices[i].bytes() <= partition_spec.max_slice_bytes);
        RC_ASSERT(subproblem.slice_offsets[i] + slices[i].width <= operands[i].width);
        for (std::int64_t column = 0; column < slices[i].columns; ++column) {
          std::byte* inner = part.addresses()[i] + column * slices[i].width;
          std::byte* outer =
              whole.addresses()[i] + subproblem.slice_offsets[i] + column * operands[i].pitch;
          std::memcpy(i == 0 ? inner : outer, i == 0 ? outer : inner, slices[i].width);
        }
      };
      move_slice(0);
      svd3(part.batch());
      move_slice(1);
    }
    RC_ASSERT(!whole.finding().fault);
  });
}

TEST(Svd3, LapackAndOurOwnCodePassInARunOnHardInput) {
  for (const char* layout : {"soa", "aos"}) {
    const auto run = measured({.workloads = {"svd3"},
                               .precisions = {Precision::fp32, Precision::fp64},
                               .sizes = parse_sizes("1,1201"),
                               .impls = {Implementation::library, Implementation::own},
                               .options = {{"input", "hard"}, {"layout", layout}},
                               .gpu = false,
                               .passes = 0});
    const std::vector<Point> points = all_points(run);
    EXPECT_EQ(points.size(), 8);
    for (const Point& point : points) {
      EXPECT_EQ(point.check, VerificationStatus::passed) << point.fault;
      EXPECT_GT(point.error.value_or(0), 0);
      EXPECT_EQ(point.work.items, point.size);
    }
  }
}

}  // namespace
}  // namespace breakeven::test
