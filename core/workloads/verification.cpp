#include "core/workloads/verification.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <format>

#include "core/host/thread_pool.hpp"
#include "core/workloads/random_inputs.hpp"

namespace breakeven {
namespace {

/// Adds `count` elements of a column, from row `first`, times x[j] to those rows of y.
template <class T>
void scatter(const T* column, std::int64_t first, std::int64_t count, const ProbeVector& x,
             std::int64_t j, ProbeVector& y) {
  const double value = x.values[j];
  const double square = x.squares[j];
  double* values = y.values.data() + first;
  double* squares = y.squares.data() + first;
#pragma omp simd
  for (std::int64_t i = 0; i < count; ++i) {
    const auto element = static_cast<double>(column[i]);
    values[i] += element * value;
    squares[i] += element * element * square;
  }
}

/// Adds the dot product of `count` elements of a column and x, both from row `first`, to y[j].
template <class T>
void gather(const T* column, std::int64_t first, std::int64_t count, const ProbeVector& x,
            std::int64_t j, ProbeVector& y) {
  const double* values = x.values.data() + first;
  const double* squares = x.squares.data() + first;
  double value = 0;
  double square = 0;
#pragma omp simd reduction(+ : value, square)
  for (std::int64_t i = 0; i < count; ++i) {
    const auto element = static_cast<double>(column[i]);
    value += element * values[i];
    square += element * element * squares[i];
  }
  y.values[j] += value;
  y.squares[j] += square;
}

/// The range of columns that contribute to rows [begin, end) of the product.
std::pair<std::int64_t, std::int64_t> columns_behind(const MatrixLayout& layout, std::int64_t begin,
                                                     std::int64_t end) {
  if (layout.transposed && layout.form != Form::symmetric) return {begin, end};
  if (layout.storage != Storage::band) return {0, layout.columns};
  return {std::max<std::int64_t>(0, begin - layout.below),
          std::min(layout.columns, end + layout.above)};
}

/// Computes rows [begin, end) of y. The summation order is independent of the row partition.
template <class T>
void multiply_rows(const MatrixLayout& layout, const T* data, const ProbeVector& x,
                   std::int64_t begin, std::int64_t end, ProbeVector& y) {
  const bool is_symmetric = layout.form == Form::symmetric;
  for (auto [j, last] = columns_behind(layout, begin, end); j < last; ++j) {
    auto [first, count, offset] = layout.column(j);
    const T* column = data + offset;
    const bool is_own = begin <= j && j < end;
    if (layout.form != Form::general) {
      if (is_own) {
        const double diagonal = layout.unit ? 1 : static_cast<double>(column[j - first]);
        scatter(&diagonal, j, 1, x, j, y);
      }
      --count;
      first += layout.upper ? 0 : 1;
      column += layout.upper ? 0 : 1;
    }
    const std::int64_t from = std::max(first, begin);
    const std::int64_t to = std::min(first + count, end);
    if ((is_symmetric || !layout.transposed) && from < to)
      scatter(column + (from - first), from, to - from, x, j, y);
    if ((is_symmetric || layout.transposed) && is_own) gather(column, first, count, x, j, y);
  }
}

template <class T>
ProbeVector multiply(const MatrixLayout& layout, const std::byte* data, const ProbeVector& x) {
  // Chunks of 256 rows are long enough for sequential access and make false sharing negligible.
  constexpr std::int64_t run = 256;
  const std::int64_t rows = layout.transposed ? layout.columns : layout.rows;
  const std::int64_t runs = (rows + run - 1) / run;
  ProbeVector y(rows);
  parallel_for_untimed(runs, layout.nonzeros() / static_cast<double>(runs),
                       [&](std::int64_t begin, std::int64_t end) {
                         multiply_rows(layout, reinterpret_cast<const T*>(data), x, begin * run,
                                       std::min(end * run, rows), y);
                       });
  return y;
}

/// Every other element from `start`: the real parts, or the imaginary ones.
ProbeVector every_other(const ProbeVector& x, std::size_t start) {
  ProbeVector part(std::ssize(x.values) / 2);
  for (std::size_t i = 0; i < part.values.size(); ++i) {
    part.values[i] = x.values[2 * i + start];
    part.squares[i] = x.squares[2 * i + start];
  }
  return part;
}

ProbeVector interleaved(const ProbeVector& real, const ProbeVector& imaginary) {
  ProbeVector z(2 * std::ssize(real.values));
  for (std::size_t i = 0; i < z.values.size(); ++i) {
    const ProbeVector& part = i % 2 == 0 ? real : imaginary;
    z.values[i] = part.values[i / 2];
    z.squares[i] = part.squares[i / 2];
  }
  return z;
}

/// Rounding errors accumulate as a random walk to about 0.3 u sqrt(terms). The tolerance is twenty
/// times that, and in FP32 still far below the error of TF32, 4,000 u.
double walk(int digits, std::int64_t terms) {
  return std::ldexp(6 * std::sqrt(static_cast<double>(terms)) + 8, -digits);
}

}  // namespace

ProbeVector& ProbeVector::scale(double factor) {
  for (double& value : values) value *= factor;
  for (double& square : squares) square *= factor * factor;
  return *this;
}

ProbeVector& ProbeVector::add(double factor, const ProbeVector& other) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] += factor * other.values[i];
    squares[i] += factor * factor * other.squares[i];
  }
  return *this;
}

ProbeVector make_probe(std::int64_t count, std::uint64_t seed) {
  ProbeVector probe(count);
  fill_random(std::as_writable_bytes(std::span(probe.values)), Precision::fp64, ~seed);
  for (std::int64_t i = 0; i < count; ++i) {
    probe.values[i] = (probe.values[i] + std::copysign(1.0, probe.values[i])) / 2;
    probe.squares[i] = probe.values[i] * probe.values[i];
  }
  return probe;
}

double check_bytes(const SizedProblem& task) {
  const Workload& workload = find_workload(task.problem.workload);
  const OperationCounts work = compute_operation_counts(task);
  // Raw bytes and independent items are verified in place, without a probe.
  if (work.flops == 0 || workload.unit == Unit::nanoseconds_per_item) return 0;
  // Each row and column of an operand has an entry in up to three `ProbeVector`s at once.
  constexpr double line_bytes = 6 * sizeof(double);
  double lines = 0;
  for (const Operand& operand : workload.operands(task)) {
    lines += work.items * static_cast<double>(operand.width) /
                 get_element_bytes(task.problem.precision) +
             static_cast<double>(operand.columns);
  }
  return lines * line_bytes;
}

Matrix Matrix::transposed() const {
  Matrix other = *this;
  other.layout.transposed = !layout.transposed;
  return other;
}

ProbeVector Matrix::operator*(const ProbeVector& x) const {
  if (precision == Precision::fp16) return multiply<Eigen::half>(layout, data, x);
  if (precision == Precision::bf16) return multiply<Eigen::bfloat16>(layout, data, x);
  return dispatch_precision(precision, [&]<class T>(T) { return multiply<T>(layout, data, x); });
}

ProbeVector Matrix::times_complex(const ProbeVector& x) const {
  // Treat the complex matrix as a real matrix with twice the rows.
  const Matrix real{
      {2 * layout.rows, layout.columns, 2 * layout.leading, layout.transposed}, precision, data};
  const ProbeVector a = every_other(x, 0);
  ProbeVector b = every_other(x, 1);
  if (layout.transposed) {
    const ProbeVector imaginary = real * interleaved(b, a);
    return interleaved(real * interleaved(a, b.scale(-1)), imaginary);
  }
  const ProbeVector turned = real * b;
  return (real * a).add(1, interleaved(every_other(turned, 1).scale(-1), every_other(turned, 0)));
}

double allowance(Precision precision, std::int64_t terms, std::int64_t probed) {
  const double sums =
      walk(precision == Precision::fp64 ? 53 : 24, terms) + walk(53, terms + probed);
  if (!is_reduced(precision)) return sums;
  // TF32 may truncate both factors; FP16 and BF16 round the result. Tensor cores also truncate
  // their sums, so that error grows linearly with `terms`, not with its square root.
  const double rounding = precision == Precision::tf32   ? 0x1p-7
                          : precision == Precision::fp16 ? 0x1p-8
                                                         : 0x1p-5;
  return sums + rounding + std::ldexp(static_cast<double>(terms), -25);
}

double as_passed(Precision precision, double scalar) {
  return dispatch_precision(precision,
                            [scalar]<class T>(T) -> double { return static_cast<T>(scalar); });
}

VerificationResult compare(const ProbeVector& found, const ProbeVector& expected, double allowed) {
  VerificationResult finding;
  double errors = 0;
  double scales = 0;
  for (std::size_t i = 0; i < found.values.size(); ++i) {
    const double error = std::abs(found.values[i] - expected.values[i]);
    const double scale = std::sqrt(expected.squares[i]);
    if (!std::isfinite(error * error + scale)) {
      return {.fault = std::format(
                  "row {} of the result holds a NaN or an infinity, or was not written", i)};
    }
    errors += error * error;
    scales += scale * scale;
    if (error > allowed * scale && !finding.fault) {
      finding.fault = std::format(
          "row {} of the result has a relative error of {:.1e}; rounding explains {:.1e}", i,
          error / scale, allowed);
    }
  }
  if (const double error = std::sqrt(errors / scales); std::isfinite(error)) finding.error = error;
  return finding;
}

Verifier solve_checker(const Matrix& a, const Matrix& b, bool a_is_right, double alpha,
                       std::uint64_t seed) {
  ProbeVector probe = make_probe(b.layout.columns, seed);
  ProbeVector right_side = (b * probe).scale(as_passed(b.precision, alpha));
  return [=](OperandPointers operands) {
    const Matrix triangle{a.layout, a.precision, operands.front()};
    const Matrix x{b.layout, b.precision, operands.back()};
    const ProbeVector left_side = a_is_right ? x * (triangle * probe) : triangle * (x * probe);
    // Both sides contribute to the scale, as in the backward error. The factor 2 allows for solvers
    // that invert small blocks, which mixes the errors of adjacent rows.
    ProbeVector expected = left_side;
    expected.add(1, right_side).values = right_side.values;
    return compare(left_side, expected,
                   2 * allowance(a.precision, a.layout.rows, b.layout.columns));
  };
}

Verifier result_checker(const MatrixLayout& layout, Precision precision, std::size_t index,
                        ProbeVector probe, ProbeVector expected, double allowed) {
  return [=, probe = std::move(probe), expected = std::move(expected)](OperandPointers operands) {
    return compare(Matrix{layout, precision, operands[index]} * probe, expected, allowed);
  };
}

}  // namespace breakeven
