
#include <bit>
#include <format>
#include <iostream>

#include "core/host/blas_library.hpp"
#include "tests/cuda/hardware/gpu_fixture.hpp"
#include "tests/support/packed_system.hpp"

namespace breakeven::test {
namespace {

using OwnTpsv = RealGpu;

TriangularSystem system_case(int bits) {
  return {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0};
}

/// Own residual over OpenBLAS's, or over one roundoff if that is more.
template <class T>
double residual_ratio(PackedSystem<T> system) {
  static const BlasLibrary blas("", 1);
  std::vector<T> theirs = system.b;
  blas.routine<T, void(int, int, int, int, int, const T*, T*, int)>("tpsv")(
      cblas::column_major, cblas::triangle(system.kind.upper),
      cblas::transpose(system.kind.transposed), cblas::diagonal(system.kind.unit), system.order(),
      system.packed.data(), theirs.data(), 1);
  const double reference = system.residual(theirs);
  EXPECT_LT(reference, 100);
  system.stage(system.b);
  return system.residual(system.solved(system.b)) / std::max(1.0, reference);
}

TEST_F(OwnTpsv, ResidualsAreOfOpenBlassOrderAtAnySizeAndCondition) {
  double worst = 0;
  for (int bits = 0; bits < 8; ++bits) {
    const TriangularSystem kind = system_case(bits);
    for (const int n : {1, 2, 63, 64, 65, 129, 200, 511, 900}) {
      // From harmless, past the point where tiles stop being inverted, to conditions above 1e50.
      for (const double coupling : {0.01, 0.06, 0.1, 0.15, 0.3, 1.0, 2.0}) {
        const double twice = residual_ratio(PackedSystem<double>(kind, n, coupling));
        const double graded =
            kind.unit ? 0 : residual_ratio(PackedSystem<double>(kind, n, coupling, 12));
        const double single =
            coupling > 0.3 ? 0 : residual_ratio(PackedSystem<float>(kind, n, coupling));
        for (const double ratio : {twice, graded, single}) {
          EXPECT_LT(ratio, 8) << std::format("case {}, n {}, coupling {}", bits, n, coupling);
          worst = std::max(worst, ratio);
        }
      }
    }
  }
  std::cout << std::format("The worst residual is {:.1f} times OpenBLAS's.\n", worst);
}

TEST_F(OwnTpsv, SolvesWithMoreBlocksThanAreResidentAtOnce) {
  EXPECT_LT(residual_ratio(PackedSystem<float>({.upper = true}, 20011, 0.005)), 8);
}

TEST_F(OwnTpsv, TakesAnyStrideAndLeavesTheGapsAlone) {
  constexpr int n = 333;
  for (int bits = 0; bits < 8; ++bits) {
    PackedSystem<double> system(system_case(bits), n, 0.05);
    for (const int incx : {3, -3}) {
      const auto strided = [incx](const std::vector<double>& x) {
        std::vector<double> wide(3 * n - 2, 7);
        for (std::size_t i = 0; i < n; ++i) wide[3 * (incx > 0 ? i : n - 1 - i)] = x[i];
        return wide;
      };
      system.stage(strided(system.b));
      EXPECT_EQ(system.solved(strided(system.b), incx), strided(system.solved(system.b)));
    }
  }
}

TEST_F(OwnTpsv, ANanSpoilsOnlyLaterUnknownsAndDoesNotHang) {
  PackedSystem<double> system({}, 500, 0.05);
  system.b[300] = std::bit_cast<double>(~std::uint64_t{0});
  system.stage(system.b);
  const std::vector<double> x = system.solved(system.b);
  for (int i = 0; i < 500; ++i) EXPECT_EQ(std::isnan(x[i]), i >= 300) << i;
}

TEST_F(OwnTpsv, TenThousandSolvesInARowAgreeToTheBit) {
  for (int bits = 0; bits < 4; ++bits) {
    PackedSystem<double> system(system_case(bits), 2501, 0.02);
    system.stage(system.b);
    const std::vector<double> first = system.solved(system.b);
    for (int i = 0; i < 10'000; ++i) ASSERT_TRUE(system.solved(system.b) == first);
  }
}

}  // namespace
}  // namespace breakeven::test
