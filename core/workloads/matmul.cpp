#include "core/workloads/matmul.hpp"

#include <cmath>

#include "core/model/error.hpp"
#include "core/workloads/verification.hpp"

namespace breakeven {
namespace {

ProbeVector apply(const Product& p, const MatrixLayout& layout, const std::byte* first,
                  std::int64_t item, const ProbeVector& x) {
  const Matrix matrix{layout, p.precision, first + item * p.stride_bytes(layout)};
  return p.is_complex ? matrix.times_complex(x) : matrix * x;
}

/// Concatenates `of_item(item)` over all products of the batch.
template <class OfItem>
ProbeVector over_batch(const Product& p, OfItem of_item) {
  ProbeVector all = of_item(0);
  for (std::int64_t item = 1; item < p.batch; ++item) {
    const ProbeVector some = of_item(item);
    all.values.insert(all.values.end(), some.values.begin(), some.values.end());
    all.squares.insert(all.squares.end(), some.squares.begin(), some.squares.end());
  }
  return all;
}

}  // namespace

std::vector<Operand> Product::operands() const {
  std::vector<Operand> all{a.operand(element_bytes(), true, false),
                           b.operand(element_bytes(), true, false),
                           c.operand(element_bytes(), beta != 0, true)};
  for (Operand& operand : all) operand.columns *= batch;
  return all;
}

double Product::flops() const {
  const double each =
      static_cast<double>(n) * (2 * a.nonzeros() + static_cast<double>(m) * (beta == 0 ? 1 : 3));
  return each * static_cast<double>(batch) * (is_complex ? 4 : 1);
}

const Product& Product::require_valid() const {
  for (const MatrixLayout& layout : {a, b, c}) layout.require_valid();
  // Sums of k products of the random inputs stay within 2 sqrt(k).
  const double largest = 2 * std::abs(alpha) * std::sqrt(static_cast<double>(k)) + std::abs(beta);
  if (precision == Precision::fp16 && (largest > 65504 || std::abs(alpha) < 0x1p-6))
    throw PointUnavailableError(SkipCause::unsupported,
                                "this alpha or beta takes results out of FP16's range");
  return *this;
}

Product product_of(const SizedProblem& task, const MatrixLayout& a, const MatrixLayout& b,
                   const MatrixLayout& c) {
  return {.precision = task.problem.precision,
          .m = c.rows,
          .n = c.columns,
          .k = a.transposed ? a.rows : a.columns,
          .a = a,
          .b = b,
          .c = c,
          .alpha = get_scalar_option(task, "alpha"),
          .beta = get_scalar_option(task, "beta")};
}

Verifier product_checker(const Product& p, OperandPointers inputs, std::uint64_t seed) {
  const std::int64_t parts = p.is_complex ? 2 : 1;
  ProbeVector probe = make_probe(parts * p.n, seed);
  ProbeVector expected = over_batch(p, [&](std::int64_t item) {
    ProbeVector sums = apply(p, p.a, inputs[0], item, apply(p, p.b, inputs[1], item, probe));
    sums.scale(as_passed(p.precision, p.alpha));
    if (p.beta != 0)
      sums.add(as_passed(p.precision, p.beta), apply(p, p.c, inputs[2], item, probe));
    return sums;
  });
  return [p, probe = std::move(probe), expected = std::move(expected),
          allowed = allowance(p.precision, parts * p.k, parts * p.n)](OperandPointers operands) {
    return compare(
        over_batch(p, [&](std::int64_t item) { return apply(p, p.c, operands[2], item, probe); }),
        expected, allowed);
  };
}

}  // namespace breakeven
