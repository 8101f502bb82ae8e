#pragma once

#include <array>
#include <tuple>

#include "core/host/blas_library.hpp"
#include "core/workloads/matrix_layout.hpp"

/// Level-2 BLAS. All properties of a routine derive from its operation, matrix structure and
/// storage format.
namespace breakeven::level2 {

enum class Operation {
  multiply,  ///< y = alpha op(A) x + beta y; x = op(A) x if A is triangular.
  solve,     ///< x = op(A)^-1 x.
  rank_one,  ///< A += alpha x y'; y is x if A is symmetric.
  rank_two,  ///< A += alpha (x y' + y x').
};

struct Routine {
  std::string_view name;
  Operation operation;
  Form form;
  Storage storage;

  constexpr bool updates() const {
    return operation == Operation::rank_one || operation == Operation::rank_two;
  }
  constexpr bool has_y() const {
    return form != Form::triangular && (operation != Operation::rank_one || form == Form::general);
  }
};

inline constexpr auto routines = [] {
  using enum Operation;
  using enum Form;
  using enum Storage;
  return std::to_array<Routine>({
      {"gemv", multiply, general, full},
      {"gbmv", multiply, general, band},
      {"symv", multiply, symmetric, full},
      {"sbmv", multiply, symmetric, band},
      {"spmv", multiply, symmetric, packed},
      {"trmv", multiply, triangular, full},
      {"tbmv", multiply, triangular, band},
      {"tpmv", multiply, triangular, packed},
      {"trsv", solve, triangular, full},
      {"tbsv", solve, triangular, band},
      {"tpsv", solve, triangular, packed},
      {"ger", rank_one, general, full},
      {"syr", rank_one, symmetric, full},
      {"spr", rank_one, symmetric, packed},
      {"syr2", rank_two, symmetric, full},
      {"spr2", rank_two, symmetric, packed},
  });
}();

constexpr std::size_t index_of(std::string_view name) {
  std::size_t index = 0;
  while (routines.at(index).name != name) ++index;
  return index;
}

std::span<const Workload> all_workloads();

/// A routine at one size. The operands are A, x, y; for a rank update, A comes last.
struct Level2Problem {
  explicit Level2Problem(const SizedProblem& task);

  Routine routine;
  MatrixLayout a;
  double alpha = 1;
  double beta = 0;
};

template <bool present, class... Values>
auto only_if(Values... values) {
  if constexpr (present) {
    return std::tuple(values...);
  } else {
    return std::tuple();
  }
}

/// The routine's arguments in the standard BLAS order. `Dialect` converts the flags to the
/// library's enums, and `Scalar` is the type in which the library takes alpha and beta.
template <std::size_t index, class T, class Dialect, class Scalar>
auto arguments(const MatrixLayout& a, Scalar alpha, Scalar beta, OperandPointers operands) {
  constexpr Routine r = routines[index];
  constexpr bool is_general = r.form == Form::general;
  constexpr bool is_triangular = r.form == Form::triangular;
  constexpr bool is_band = r.storage == Storage::band;
  const auto at = [operands](std::size_t i) { return reinterpret_cast<T*>(operands[i]); };
  const auto head = std::tuple_cat(
      only_if<!is_general>(Dialect::triangle(a.upper)),
      only_if < !r.updates() && r.form != Form::symmetric > (Dialect::transpose(a.transposed)),
      only_if<is_triangular>(Dialect::diagonal(a.unit)), only_if<is_general>(blas_int(a.rows)),
      std::tuple(blas_int(a.columns)),
      only_if < is_band && is_general > (blas_int(a.below), blas_int(a.above)),
      only_if < is_band && !is_general > (blas_int(a.below + a.above)),
      only_if<!is_triangular>(alpha));
  const auto leading = only_if<r.storage != Storage::packed>(blas_int(a.leading));
  const std::size_t last = operands.size() - 1;
  if constexpr (r.updates()) {
    return std::tuple_cat(head, std::tuple(at(0), 1), only_if<r.has_y()>(at(1), 1),
                          std::tuple(at(last)), leading);
  } else {
    return std::tuple_cat(head, std::tuple(at(0)), leading, std::tuple(at(1), 1),
                          only_if<r.has_y()>(beta, at(last), 1));
  }
}

/// Throws PointUnavailableError.
KernelCall cpu_call(const SizedProblem& task, const CpuResources& cpu);

}  // namespace breakeven::level2
