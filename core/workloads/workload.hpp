#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/point.hpp"
#include "core/model/series.hpp"
#include "core/workloads/option_spec.hpp"

namespace breakeven {

class BlasLibrary;

/// An array that a call reads, writes or both: `columns` columns of `width` bytes, `pitch` bytes
/// apart.
struct Operand {
  std::int64_t width = 0;
  std::int64_t columns = 1;
  std::int64_t pitch = 0;
  bool read = false;
  bool written = false;
  /// Exclude the upload or the download, respectively, of an in-place operand from the timing.
  bool starts_on_device = false;
  bool stays_on_device = false;

  /// Floating point, because a problem that is only being estimated may exceed 2^63 bytes.
  double bytes() const { return static_cast<double>(width) * static_cast<double>(columns); }
  double extent() const { return static_cast<double>(pitch) * static_cast<double>(columns); }
  bool in_place() const { return read && written; }
};

/// A problem at one size.
struct SizedProblem {
  const Problem& problem;
  std::int64_t size = 0;
  Implementation impl = Implementation::library;

  Dims dims() const { return problem.shape.dims(size); }
  std::string_view option(std::string_view name) const;
};

/// One tile of a SizedProblem: a smaller problem of the same workload, on packed operand slices.
struct Subproblem {
  Problem problem;
  /// The byte offset of each slice within its operand.
  std::vector<std::int64_t> slice_offsets;
  /// Empty unless a slice is larger than the subproblem's operand, for longer contiguous copies.
  std::vector<Operand> slices;
  /// If `slices` is not empty, the byte offset of each operand within its packed slice.
  std::vector<std::int64_t> offsets;

  SizedProblem task(Implementation impl = Implementation::library) const {
    return {problem, problem.shape.size_at_least(1).value(), impl};
  }
};

/// How finely to partition a problem.
struct PartitionSpec {
  int parts = 1;  ///< The approximate number of tiles along each dimension of the result.
  double max_slice_bytes = 0;
  bool in_strips = false;  ///< Prefer column strips to square tiles, if the workload has both.
};

/// The start address of each operand, in declaration order.
using OperandPointers = std::span<std::byte* const>;
/// One call of the routine on the given operands.
using KernelCall = std::function<void(OperandPointers)>;

/// The result of verifying a call's outputs.
struct VerificationResult {
  std::optional<double> error;       ///< Relative to the result's scale; unset if it has none.
  std::optional<std::string> fault;  ///< The failure message; set if the result is wrong.
};
/// Verifies the output operands.
using Verifier = std::function<VerificationResult(OperandPointers)>;

/// The BLAS library and thread count for a CPU call.
struct CpuResources {
  const BlasLibrary& blas;
  int threads = 1;
};

struct NamedShape {
  std::string_view formula;
  std::string_view description;
};

/// The definition of a workload. The shape name `square` is an alias of its first shape.
struct Workload {
  std::string_view name;
  std::string_view summary;
  std::vector<std::string_view> dimensions;
  std::vector<NamedShape> shapes;
  std::vector<OptionSpec> options;

  std::vector<Operand> (*operands)(const SizedProblem&);
  double (*flops)(const SizedProblem&);
  /// Throws PointUnavailableError if the options or the library do not support the problem.
  KernelCall (*cpu_call)(const SizedProblem&, const CpuResources&);
  /// Creates a verifier, which computes the expected result from `inputs`.
  Verifier (*verifier)(const SizedProblem&, OperandPointers inputs, std::uint64_t seed);
  /// Null if the workload cannot be partitioned. Two slices of an operand are identical or
  /// disjoint, and subproblems that write the same slice are consecutive. Throws
  /// PointUnavailableError.
  std::vector<Subproblem> (*partition)(const SizedProblem&, const PartitionSpec&) = nullptr;
  /// Fills the input operands. If null, they are filled with random numbers.
  void (*make_inputs)(const SizedProblem&, OperandPointers inputs, std::uint64_t seed) = nullptr;
  /// The bytes that one call accesses. Null if it accesses its operands in full.
  double (*traffic)(const SizedProblem&) = nullptr;
  /// The number of items per call. Null means 1.
  double (*items)(const SizedProblem&) = nullptr;

  std::string_view title;  ///< If empty, the title is a BLAS-style name such as DGEMM.
  /// Replaces the precision and `name` in exported headers. Users' programs depend on it.
  std::string_view identifier;
  std::string_view family = "Other";
  std::string_view item = "call";
  Unit unit = Unit::gflops;
  std::int64_t default_max_size = SizeSpec{}.high;  ///< Used unless the user specifies sizes.

  std::vector<Precision> precisions{Precision::fp32, Precision::fp64};
  std::vector<Implementation> cpu_impls{
      Implementation::library};  ///< The first is the default baseline.
  std::vector<Implementation> gpu_impls{Implementation::library};
  std::vector<TransferMode> modes;    ///< The supported GPU modes; empty means all.
  bool requires_single_call = false;  ///< If true, reuse is always 1.
  /// If true, the CPU call runs its own threads, and the BLAS library is limited to one.
  bool manages_threads = false;
  /// The library behind Implementation::library. Empty means the BLAS library or cuBLAS.
  std::string_view cpu_library;
  std::string_view gpu_library;

  bool has_mode(TransferMode mode) const {
    return modes.empty() || std::ranges::contains(modes, mode);
  }
};

std::span<const Workload* const> workloads();
/// Throws InputError.
const Workload& find_workload(std::string_view name);

OperationCounts compute_operation_counts(const SizedProblem& task);
/// Uses the precision in which `series` computes.
OperationCounts compute_operation_counts(const Series& series, std::int64_t size);

}  // namespace breakeven
