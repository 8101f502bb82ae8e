#pragma once

#include <cstdint>
#include <vector>

#include "core/workloads/matrix_layout.hpp"

/// Freivalds-style verification, of lower complexity than the routine: both sides of its equation
/// are multiplied by one random vector, in FP64.
namespace breakeven {

/// Sums of products, and the sums of their squares, which give the scale of the rounding error.
struct ProbeVector {
  explicit ProbeVector(std::int64_t count = 0) : values(count), squares(count) {}

  ProbeVector& scale(double factor);
  ProbeVector& add(double factor, const ProbeVector& other);

  std::vector<double> values;
  std::vector<double> squares;
};

/// A random vector with magnitudes above 1/2, so that every column of a result has significant
/// weight.
ProbeVector make_probe(std::int64_t count, std::uint64_t seed);

/// An upper bound on the host memory needed to verify `task`. For a thin matrix it exceeds the size
/// of the operands.
double check_bytes(const SizedProblem& task);

/// A view of an operand in host memory.
struct Matrix {
  MatrixLayout layout;
  Precision precision = Precision::fp64;
  const std::byte* data = nullptr;

  Matrix transposed() const;
  /// op(matrix) times `x`.
  ProbeVector operator*(const ProbeVector& x) const;
  /// op(matrix) times `x` for interleaved complex data. Requires a general matrix in full storage.
  ProbeVector times_complex(const ProbeVector& x) const;
};

/// The rounding tolerance for a sum of `terms` products, relative to their Euclidean norm. It
/// includes the rounding error of a verification over `probed` columns.
double allowance(Precision precision, std::int64_t terms, std::int64_t probed);

/// `scalar` rounded to the type in which the routine receives it.
double as_passed(Precision precision, double scalar);

/// Fails unless each row of `found` matches `expected` within `allowed` times that row's scale. The
/// reported error is the norm of the differences over the norm of the scales.
VerificationResult compare(const ProbeVector& found, const ProbeVector& expected, double allowed);

/// Verifies op(A) X = alpha B, or X op(A) = alpha B, where X overwrites B in the last operand.
Verifier solve_checker(const Matrix& a, const Matrix& b, bool a_is_right, double alpha,
                       std::uint64_t seed);

/// Verifies that operand `index` times `probe` equals `expected` within `allowed`.
Verifier result_checker(const MatrixLayout& layout, Precision precision, std::size_t index,
                        ProbeVector probe, ProbeVector expected, double allowed);

}  // namespace breakeven
