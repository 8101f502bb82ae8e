#pragma once

#include <cstdint>

#include "core/workloads/workload.hpp"

namespace breakeven {

enum class Storage { full, band, packed };
/// Of a symmetric or triangular matrix, one triangle is stored.
enum class Form { general, symmetric, triangular };

/// The stored part of a column: `count` elements from row `first`, at element `offset` in memory.
struct ColumnRun {
  std::int64_t first = 0;
  std::int64_t count = 0;
  std::int64_t offset = 0;
};

/// The BLAS storage layout of a column-major matrix.
struct MatrixLayout {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t leading = 0;  ///< Unused for packed storage.
  bool transposed = false;   ///< The routine uses the transpose.
  Storage storage = Storage::full;
  Form form = Form::general;
  bool upper = false;
  bool unit = false;  ///< The diagonal is treated as 1, regardless of the stored values.
  /// For band storage: the number of subdiagonals and superdiagonals.
  std::int64_t below = 0;
  std::int64_t above = 0;

  ColumnRun column(std::int64_t j) const;
  /// The number of stored elements, excluding padding and the unused triangle.
  double stored() const;
  /// `stored()` plus the mirrored triangle of a symmetric matrix.
  double nonzeros() const;
  Operand operand(std::int64_t element_bytes, bool read, bool written) const;
  /// Throws PointUnavailableError if the leading dimension is invalid for BLAS.
  void require_valid() const;
};

MatrixLayout make_vector_layout(std::int64_t length);

/// The layout of an operand for which op(operand) is `rows` by `columns`.
MatrixLayout layout_of(const SizedProblem& task, std::int64_t rows, std::int64_t columns,
                       bool transposed, std::string_view leading_option);

/// The layout of a matrix with `form` and `storage`, from the options of `task` that
/// `matrix_options` declares.
MatrixLayout structured_layout(const SizedProblem& task, std::int64_t rows, std::int64_t columns,
                               Form form, Storage storage);
std::vector<OptionSpec> matrix_options(Form form, Storage storage);

/// Rescales the random triangular `matrix` so that it is well conditioned at any size.
void condition_triangle(const MatrixLayout& layout, Precision precision, std::byte* matrix);

OptionSpec transpose_option(std::string_view name, std::string_view label);
OptionSpec triangle_option();
OptionSpec leading_option(std::string_view name, std::string_view label);
OptionSpec alpha_option();
OptionSpec beta_option();
double get_scalar_option(const SizedProblem& task, std::string_view option);

}  // namespace breakeven
