#include "core/workloads/potrf/residual.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/host/thread_pool.hpp"

#include "core/workloads/random_inputs.hpp"

namespace breakeven::potrf {
namespace {

using Quad = std::array<double, 4>;

void add_multiple(Quad& total, double factor, const Quad& term) {
  for (std::size_t i = 0; i < total.size(); ++i) total[i] += factor * term[i];
}

std::vector<Quad> transpose_times(const double* matrix, bool lower, const std::vector<Quad>& x) {
  const Index n = std::ssize(x);
  std::vector<Quad> product(n);
  parallel_for_untimed(n, 4 * static_cast<double>(n), [&](Index begin, Index end) {
    for (Index j = begin; j < end; ++j) {
      Quad total{};
      for (Index i = lower ? j : 0; i < n; ++i) add_multiple(total, matrix[i + j * n], x[i]);
      product[j] = total;
    }
  });
  return product;
}

std::vector<Quad> lower_times(const double* matrix, const std::vector<Quad>& x) {
  const Index n = std::ssize(x);
  std::vector<Quad> product(n);
  parallel_for_untimed(n, 4 * static_cast<double>(n), [&](Index begin, Index end) {
    for (Index j = 0; j < end; ++j) {
      const Quad term = x[j];
      for (Index i = std::max(j, begin); i < end; ++i) {
        add_multiple(product[i], matrix[i + j * n], term);
      }
    }
  });
  return product;
}

}  // namespace

double residual_limit(Index n) {
  // Clamp n to at least 4: even the smallest matrix incurs a few rounding errors.
  return residual_multiple * static_cast<double>(std::max<Index>(n, 4)) * roundoff;
}

Residual::Residual(const double* matrix, Index n, std::uint64_t seed) : n_(n), probes_(n) {
  // Entries of +1 and -1 give every element of the matrix the same weight.
  std::uint64_t counter = random_bits(seed);
  for (Quad& row : probes_) {
    for (double& entry : row) entry = random_bits(++counter) % 2 == 0 ? 1 : -1;
  }
  expected_ = transpose_times(matrix, false, probes_);
  std::vector<double> squares(n);
  parallel_for_untimed(n, 4 * static_cast<double>(n), [&](Index begin, Index end) {
    for (Index j = begin; j < end; ++j) {
      const double* column = matrix + j * n;
      squares[j] =
          2 * std::transform_reduce(column, column + j, column, 0.0) + column[j] * column[j];
    }
  });
  norm_ = std::sqrt(std::reduce(squares.begin(), squares.end()));
}

double Residual::of(const double* factor) const {
  const Probes found = lower_times(factor, transpose_times(factor, true, probes_));
  double error = 0;

  for (Index i = 0; i < n_; ++i) {
    for (std::size_t k = 0; k < found[i].size(); ++k) {
      error += std::pow(found[i][k] - expected_[i][k], 2);
    }
  }
  return std::sqrt(error / std::tuple_size_v<Quad>) / norm_;
}

}  // namespace breakeven::potrf
