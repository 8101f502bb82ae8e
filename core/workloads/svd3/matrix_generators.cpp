#include "core/workloads/svd3/matrix_generators.hpp"

#include <cmath>

#include "core/workloads/random_inputs.hpp"

namespace breakeven {
namespace {

/// A counter-based random number generator for one matrix.
class CounterRng {
 public:
  CounterRng(std::uint64_t index, std::uint64_t seed) : counter_(random_bits(seed) + 64 * index) {}

  /// Uniform from -1 to 1.
  double number() { return static_cast<double>(static_cast<std::int64_t>(bits())) * 0x1p-63; }
  bool coin() { return bits() % 2 == 0; }
  double decades(double low, double high) {
    return std::pow(10.0, low + (high - low) * std::abs(number()));
  }

  Matrix3 matrix(double scale = 1) {
    Matrix3 a;
    for (double& entry : a) entry = number() * scale;
    return a;
  }

  /// A Householder reflection I - 2 n n^T for a random unit vector n.
  Matrix3 mirror() {
    const std::array n{number(), number(), number()};
    const double factor = 2 / (n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    Matrix3 a;
    for (int k = 0; k < 9; ++k) a[k] = (k % 4 == 0 ? 1 : 0) - factor * n[k / 3] * n[k % 3];
    return a;
  }

  /// U diag(s) V^T for random orthogonal U and V.
  Matrix3 with_singular_values(const std::array<double, 3>& s) {
    const Matrix3 u = mirror();
    const Matrix3 v = mirror();
    Matrix3 a{};
    for (int k = 0; k < 9; ++k) {
      for (int j = 0; j < 3; ++j) a[k] += u[k / 3 * 3 + j] * s[j] * v[k % 3 * 3 + j];
    }
    return a;
  }

 private:
  std::uint64_t bits() { return random_bits(counter_++); }

  std::uint64_t counter_;
};

Matrix3 random_matrix(std::uint64_t index, std::uint64_t seed) {
  return CounterRng(index, seed).matrix();
}

Matrix3 integer_matrix(std::uint64_t index, std::uint64_t /*seed*/) {
  // A stride coprime to 5 enumerates all matrices and gives a small batch a representative sample.
  std::uint64_t digits = index * 1'207'097;
  Matrix3 a;
  for (double& entry : a) {
    entry = static_cast<double>(digits % 5) - 2;
    digits /= 5;
  }
  return a;
}

Matrix3 scaled_matrix(std::uint64_t index, std::uint64_t seed) {
  CounterRng rng(index, seed);
  return rng.matrix(rng.decades(-30, 30));
}

Matrix3 near_identity(std::uint64_t index, std::uint64_t seed) {
  Matrix3 a = CounterRng(index, seed).matrix(1e-4);
  for (const int k : {0, 4, 8}) a[k] += 1;
  return a;
}

/// Each singular value is either close to the one before it or far below.
Matrix3 clustered_matrix(std::uint64_t index, std::uint64_t seed) {
  CounterRng rng(index, seed);
  std::array s{1.0, 1.0, rng.coin() ? 1.0 : -1.0};
  for (const int j : {1, 2}) {
    const double ratio = rng.decades(-17, 0);
    s[j] *= s[j - 1] * (rng.coin() ? ratio : 1 - ratio);
  }
  return rng.with_singular_values(s);
}

Matrix3 low_rank_matrix(std::uint64_t index, std::uint64_t seed) {
  CounterRng rng(index, seed);
  return rng.with_singular_values({1, index % 2 == 0 ? rng.number() : 0, 0});
}

Matrix3 reflection_matrix(std::uint64_t index, std::uint64_t seed) {
  CounterRng rng(index, seed);
  return index % 2 == 0 ? rng.mirror() : rng.with_singular_values({1, 1, -1});
}

/// Known failure cases of 3x3 SVD implementations, interleaved with the other non-`random`
/// generators.
Matrix3 hard_matrix(std::uint64_t index, std::uint64_t seed) {
  static constexpr auto known = std::to_array<Matrix3>({
      {-2, -1, -1, -2, 0, 0, -2, -2, -2},
      {1e-7, 2e-7, 3e-7, 4e-7, 5e-7, 6e-7, 7e-7, 8e-7, 10e-7},
      {1e10, 2e10, 3e10, 4e10, 5e10, 6e10, 7e10, 8e10, 10e10},
      {0, 1e-7, 0, 0, 0, 1e-7, 1e-7, 0, 0},
      {1, 0, 0, 0, 1, 0, 0, 0, 1},
      {0, 0, 0, 0, 0, 0, 0, 0, 0},
      {1, 2, 3, 2, 4, 6, 3, 6, 9},
      {1, 2, 3, 4, 5, 6, 7, 8, 9},
      {-1, 0, 0, 0, 1, 0, 0, 0, 1},
      {0, 1, 0, 1, 0, 0, 0, 0, 1},
  });
  const std::span<const MatrixGenerator> others = matrix_families().subspan(2);
  const std::size_t turns = known.size() + others.size();
  const std::size_t turn = index % turns;
  return turn < known.size() ? known[turn]
                             : others[turn - known.size()].member(index / turns, seed);
}

}  // namespace

std::span<const MatrixGenerator> matrix_families() {
  static constexpr auto all = std::to_array<MatrixGenerator>({
      {"random", random_matrix},
      {"hard", hard_matrix},
      {"integers", integer_matrix},
      {"scaled", scaled_matrix},
      {"near-identity", near_identity},
      {"clustered", clustered_matrix},
      {"low-rank", low_rank_matrix},
      {"reflections", reflection_matrix},
  });
  return all;
}

}  // namespace breakeven
