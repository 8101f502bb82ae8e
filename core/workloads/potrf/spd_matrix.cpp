#include "core/workloads/potrf/spd_matrix.hpp"

#include <cmath>
#include <numbers>

#include "core/workloads/random_inputs.hpp"

namespace breakeven::potrf {
namespace {

std::vector<double> eigenvalues_of(const SpdMatrixSpec& matrix_spec) {
  std::vector<double> values(matrix_spec.n, matrix_spec.scale);
  for (Index k = 1; k < matrix_spec.n; ++k) {
    const double fall = matrix_spec.spectrum == Spectrum::dominant
                            ? 1
                            : static_cast<double>(k) / static_cast<double>(matrix_spec.n - 1);
    values[k] *= std::pow(matrix_spec.condition, -fall);
    if (matrix_spec.spectrum == Spectrum::scattered) {
      std::swap(values[k], values[random_bits(random_bits(matrix_spec.seed) + k) % (k + 1)]);
    }
  }
  return values;
}

}  // namespace

// The eigenvectors are sines. A product of two sines is a difference of two cosines, so the whole
// matrix follows from 2n sums, and no n^3 product is needed.
std::vector<double> SpdMatrixSpec::matrix() const {
  const Index period = 2 * (n + 1);
  std::vector<double> cosines(period);
  for (Index i = 0; i < period; ++i) {
    cosines[i] = std::cos(std::numbers::pi * static_cast<double>(i) / static_cast<double>(n + 1));
  }
  const std::vector<double> eigenvalues = eigenvalues_of(*this);
  std::vector<double> sums(period);
  for (Index m = 0; m <= n + 1; ++m) {
    double total = 0;
    Index angle = 0;
    for (const double eigenvalue : eigenvalues) {
      angle += angle + m < period ? m : m - period;
      total += eigenvalue * cosines[angle];
    }
    sums[m] = sums[(period - m) % period] = total / static_cast<double>(n + 1);
  }
  std::vector<double> entries(n * n);
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < n; ++i) entries[i + j * n] = sums[std::abs(i - j)] - sums[i + j + 2];
  }
  return entries;
}

SpdMatrixSpec draw_matrix_spec(Index n, std::uint64_t seed) {
  std::uint64_t counter = random_bits(seed);
  const auto below = [&counter](std::uint64_t count) {
    return static_cast<int>(random_bits(++counter) % count);
  };
  return {n, static_cast<Spectrum>(below(3)), std::pow(10, below(21) / 2.0),
          std::pow(10, below(13) - 6), seed};
}

}  // namespace breakeven::potrf
