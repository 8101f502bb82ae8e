#include <array>
#include <breakeven/svd3.hpp>
#include <breakeven/svd3_lanes.hpp>
#include <cmath>
#include <cstdio>

int main() {
  const std::array<float, 9> matrix{-2, -1, -1, -2, 0, 0, -2, -2, -2};
  std::array<float, 21> factors{};
  breakeven::svd3<float>({matrix.data(), factors.data(), 1, breakeven::Svd3Layout::aos});
  const auto [u, s, v] =
      breakeven::lanes::Svd3<double>::of({{-2, -1, -1}, {-2, 0, 0}, {-2, -2, -2}});

  std::printf("The second singular value is %f, and %f inline.\n", factors[10], s.y);
  return std::abs(factors[10] - 1.567162) < 1e-5 && std::abs(s.y - 1.567162) < 1e-6 ? 0 : 1;
}
