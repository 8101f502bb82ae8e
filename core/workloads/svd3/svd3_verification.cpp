
#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <limits>
#include <mutex>

#include "core/workloads/svd3/lapack_layout.hpp"
#include "core/workloads/svd3/svd3.hpp"

namespace breakeven {
namespace {

/// In machine epsilons. LAPACK's stopping criterion allows 50; the `own` kernels stay below 10.
constexpr double svd3_tolerance = 128;

struct MatrixError {
  double error = 0;  ///< Infinite for non-finite factors, unsorted singular values or reflections.
  std::string_view defect;
  std::size_t matrix = 0;

  bool is_worse_than(const MatrixError& other) const {
    return error > other.error || (error == other.error && matrix < other.matrix);
  }
};

double squared_departure_from_orthogonal(const double* q) {
  double sum = 0;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j <= i; ++j) {
      const double entry =
          q[i] * q[j] + q[3 + i] * q[3 + j] + q[6 + i] * q[6 + j] - (i == j ? 1 : 0);
      sum += (i == j ? 1 : 2) * entry * entry;
    }
  }
  return sum;
}

template <class T>
MatrixError judge_matrix(const Svd3Batch<T>& batch, std::size_t matrix) {
  std::array<double, svd3_outputs> factors;
  for (std::size_t k = 0; k < factors.size(); ++k) factors[k] = batch.factor(matrix, k);
  const double* u = factors.data();
  const double* s = u + 9;
  const double* v = s + 3;

  // Scale by the largest entry, so that no square overflows. Denormals have reduced precision, so
  // the scale is at least the smallest normal number.
  double largest = std::numeric_limits<T>::min();
  for (int k = 0; k < svd3_inputs; ++k)
    largest = std::max<double>(largest, std::abs(batch.entry(matrix, k)));
  const std::array scaled{s[0] / largest, s[1] / largest, s[2] / largest};
  double residual = 0;
  double norm = 0;
  for (int k = 0; k < svd3_inputs; ++k) {
    const double entry = batch.entry(matrix, k) / largest;
    double miss = entry;
    for (int j = 0; j < 3; ++j) miss -= u[k / 3 * 3 + j] * scaled[j] * v[k % 3 * 3 + j];
    residual += miss * miss;
    norm += entry * entry;
  }
  residual /= std::max(norm, 1.0);
  const double skew =
      std::max(squared_departure_from_orthogonal(u), squared_departure_from_orthogonal(v));

  if (!std::isfinite(residual)) return {HUGE_VAL, "a result is not finite", matrix};
  if (s[0] < s[1] || s[1] < std::abs(s[2]))
    return {HUGE_VAL, "the singular values are out of order", matrix};
  if (determinant3(u) < 0 || determinant3(v) < 0)
    return {HUGE_VAL, "U or V is a reflection", matrix};
  return {std::sqrt(std::max(residual, skew)),
          residual > skew ? "U S V^T differs from A" : "U or V is not orthogonal", matrix};
}

template <class T>
VerificationResult judge_batch(const Svd3Batch<T>& batch) {
  MatrixError worst;
  std::mutex mutex;
  share_matrices(batch.count, [&](std::size_t first, std::size_t last) {
    MatrixError own;
    for (std::size_t i = first; i < last; ++i) {
      if (const MatrixError verdict = judge_matrix(batch, i); verdict.is_worse_than(own))
        own = verdict;
    }
    const std::scoped_lock lock(mutex);
    if (own.is_worse_than(worst)) worst = own;
  });
  const double allowed = svd3_tolerance * std::numeric_limits<T>::epsilon();
  if (worst.error <= allowed) return {worst.error};
  const std::string fault = std::format("matrix {}: {}", worst.matrix + 1, worst.defect);
  if (std::isinf(worst.error)) return {std::nullopt, fault};
  return {worst.error,
          std::format("{} by {:.1e}, where {:.1e} is allowed", fault, worst.error, allowed)};
}

}  // namespace

Verifier svd3_checker(const SizedProblem& task, OperandPointers /*inputs*/,
                      std::uint64_t /*seed*/) {
  return dispatch_precision(task.problem.precision, [&]<class T>(T) -> Verifier {
    return [form = Svd3Storage(task)](OperandPointers operands) {
      return judge_batch(form.on<T>(operands));
    };
  });
}

}  // namespace breakeven
