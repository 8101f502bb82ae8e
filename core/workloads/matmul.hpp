#pragma once

#include <cstdint>
#include <vector>

#include "core/workloads/matrix_layout.hpp"

namespace breakeven {

/// C = alpha op(A) op(B) + beta C, where C is m by n. A matrix-vector product has n = 1.
struct Product {
  Precision precision = Precision::fp64;
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  MatrixLayout a;
  MatrixLayout b;
  MatrixLayout c;
  double alpha = 1;
  double beta = 0;
  /// The number of products. The matrices of each operand are stored consecutively.
  std::int64_t batch = 1;
  bool is_complex = false;

  std::int64_t element_bytes() const {
    return std::int64_t{is_complex ? 2 : 1} * get_element_bytes(precision);
  }
  /// The distance between consecutive matrices of the batch.
  std::int64_t stride_bytes(const MatrixLayout& layout) const {
    return layout.leading * layout.columns * element_bytes();
  }
  /// A, B and C.
  std::vector<Operand> operands() const;
  double flops() const;
  /// Throws PointUnavailableError if a leading dimension is invalid or the result exceeds FP16's
  /// range.
  const Product& require_valid() const;
};

/// The product of `a`, `b` and `c` with the precision, alpha and beta of `task`.
Product product_of(const SizedProblem& task, const MatrixLayout& a, const MatrixLayout& b,
                   const MatrixLayout& c);

/// A subproblem of `task` with dimensions `dims`, tight leading dimensions and empty
/// `slice_offsets`.
Subproblem packed_subproblem(const SizedProblem& task, const Dims& dims);
/// Throws PointUnavailableError if the subproblem `count` exceeds 65536, for lack of GPU memory.
void require_few_subproblems(double count);

/// Partitions C into tiles, each with the panels of A and B that it needs. `dims_of` maps a
/// product's m, n and k to the workload's dimensions.
std::vector<Subproblem> product_subproblems(const SizedProblem& task, const Product& product,
                                            const PartitionSpec& partition_spec,
                                            Dims (*dims_of)(const Product&));

/// Verifies all of C with a random probe x: C x must equal alpha op(A) (op(B) x) + beta C x.
Verifier product_checker(const Product& product, OperandPointers inputs, std::uint64_t seed);

}  // namespace breakeven
