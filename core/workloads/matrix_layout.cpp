#include "core/workloads/matrix_layout.hpp"

#include <algorithm>
#include <cmath>

#include "core/host/thread_pool.hpp"
#include "core/model/error.hpp"
#include "core/util/limits.hpp"

namespace breakeven {
namespace {

/// Evaluates `formula`. Unlike a dimension the result may be 0; negative values are clamped to 0.
std::int64_t formula_at(const SizedProblem& task, std::string_view formula) {
  if (formula == "0") return 0;
  return std::max<std::int64_t>(0, Formula(formula).at(task.problem.shape.d_for(task.size)));
}

/// The number of elements of an `along` by `across` rectangle that lie more than `reach` diagonals
/// from the main diagonal, in the direction of `along`.
double corner_beyond(std::int64_t along, std::int64_t across, std::int64_t reach) {
  const auto longest = static_cast<double>(std::max<std::int64_t>(0, along - reach - 1));
  const double lines = std::min(longest, static_cast<double>(across));
  return lines * (longest - (lines - 1) / 2);
}

/// The numbers of stored subdiagonals and superdiagonals.
std::pair<std::int64_t, std::int64_t> reach_of(const MatrixLayout& layout) {
  if (layout.storage == Storage::band) return {layout.below, layout.above};
  const bool is_general = layout.form == Form::general;
  return {is_general || !layout.upper ? layout.rows : 0,
          is_general || layout.upper ? layout.columns : 0};
}

}  // namespace

ColumnRun MatrixLayout::column(std::int64_t j) const {
  const auto [down, up] = reach_of(*this);
  const std::int64_t first = std::clamp<std::int64_t>(j - up, 0, rows);
  const std::int64_t count = std::min(rows, j + down + 1) - first;
  if (storage == Storage::packed)
    return {first, count, first + j * (upper ? j + 1 : 2 * rows - j - 1) / 2};
  return {first, count, j * leading + first + (storage == Storage::band ? above - j : 0)};
}

double MatrixLayout::stored() const {
  const auto [down, up] = reach_of(*this);
  return static_cast<double>(rows) * static_cast<double>(columns) -
         corner_beyond(rows, columns, down) - corner_beyond(columns, rows, up);
}

double MatrixLayout::nonzeros() const {
  return form == Form::symmetric ? 2 * stored() - static_cast<double>(rows) : stored();
}

Operand MatrixLayout::operand(std::int64_t element_bytes, bool read, bool written) const {
  if (storage == Storage::full)
    return {rows * element_bytes, columns, leading * element_bytes, read, written};
  // Describe a packed triangle as `columns` columns of the mean column length.
  const std::int64_t width =
      storage == Storage::band ? leading * element_bytes : (rows + 1) * element_bytes / 2;
  return {width, columns, width, read, written};
}

void MatrixLayout::require_valid() const {
  if (storage == Storage::full && leading < rows)
    throw PointUnavailableError(SkipCause::unsupported,
                                "a leading dimension is less than its matrix's rows");
  if (leading > limits::dimension)
    throw PointUnavailableError(SkipCause::unsupported,
                                "a leading dimension passes what BLAS can index");
}

MatrixLayout make_vector_layout(std::int64_t length) { return {length, 1, length}; }

MatrixLayout layout_of(const SizedProblem& task, std::int64_t rows, std::int64_t columns,
                       bool transposed, std::string_view leading_option) {
  if (transposed) std::swap(rows, columns);
  const std::string_view leading = task.option(leading_option);
  return {rows, columns, leading == "tight" ? rows : formula_at(task, leading), transposed};
}

MatrixLayout structured_layout(const SizedProblem& task, std::int64_t rows, std::int64_t columns,
                               Form form, Storage storage) {
  MatrixLayout layout = storage == Storage::full ? layout_of(task, rows, columns, false, "lda")
                                                 : MatrixLayout{rows, columns};
  layout.storage = storage;
  layout.form = form;
  layout.upper = form != Form::general && task.option("uplo") == "upper";
  layout.unit = form == Form::triangular && task.option("diag") == "unit";
  if (storage == Storage::band) {
    const std::int64_t bandwidth = formula_at(task, task.option("bandwidth"));
    if (!layout.upper) layout.below = std::min(bandwidth, rows - 1);
    if (layout.upper || form == Form::general) layout.above = std::min(bandwidth, columns - 1);
    layout.leading = layout.below + layout.above + 1;
  }
  return layout;
}

void condition_triangle(const MatrixLayout& layout, Precision precision, std::byte* matrix) {
  dispatch_precision(precision, [&]<class T>(T) {
    // After scaling, the off-diagonal part has a norm below 1 and diagonal magnitudes exceed 1.
    const auto scale =
        static_cast<T>(1 / std::sqrt(static_cast<double>(
                               layout.storage == Storage::band ? layout.leading : layout.rows)));
    const double cost = layout.stored() / static_cast<double>(layout.columns);
    parallel_for_untimed(layout.columns, cost, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t j = begin; j < end; ++j) {
        const ColumnRun run = layout.column(j);
        T* values = reinterpret_cast<T*>(matrix) + run.offset;
        const T diagonal = values[j - run.first];
#pragma omp simd
        for (std::int64_t i = 0; i < run.count; ++i) values[i] *= scale;
        values[j - run.first] = diagonal + std::copysign(T{1}, diagonal);
      }
    });
  });
}

}  // namespace breakeven
