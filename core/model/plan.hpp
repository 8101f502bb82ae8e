#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/enums.hpp"
#include "core/model/shape.hpp"

namespace breakeven {

/// Values of workloads' and modes' options, by name.
using Options = std::map<std::string, std::string, std::less<>>;

/// The sizes to measure: an adaptively searched range, a stepped range, or a list.
struct SizeSpec {
  std::int64_t low = 1;
  std::int64_t high = 2048;
  std::int64_t step = 0;           ///< If 0, the range is searched adaptively.
  std::vector<std::int64_t> list;  ///< Ascending, from `low` to `high`.

  bool searched() const { return step == 0 && list.empty(); }
  bool operator==(const SizeSpec&) const = default;
};

/// Parses `LO..HI` or `N,N,...`. Throws InputError.
SizeSpec parse_sizes(std::string_view text);
/// Formats `sizes` in the syntax of `parse_sizes`, which omits `step`.
std::string to_text(const SizeSpec& sizes);
/// Parses `3000,200,64` or `3000x200x64`. Throws InputError.
Dims parse_dims(std::string_view text);

/// Parses an integer from 1 to `maximum`, also as `1e3`, `1k` (1000), `1Ki` (1024), `1M` or `1Mi`.
/// Throws an InputError that names `what`.
std::int64_t parse_count(std::string_view what, std::string_view text, std::int64_t maximum);
/// The substrings of `text` between occurrences of `separator`, including empty ones.
std::vector<std::string> split(std::string_view text, char separator);

/// All user settings of a run. It never names a program to run or a library to load.
struct Plan {
  std::vector<std::string> workloads{"gemm"};
  std::vector<Precision> precisions{Precision::fp64};
  /// Formulas, `square` or `all`. Each applies to the workloads with the same number of dimensions.
  /// A shape without `d` is one fixed problem, regardless of `sizes`.
  std::vector<std::string> shapes{"square"};
  SizeSpec sizes;
  std::vector<std::int64_t> reuse{8};
  /// GPU modes. Empty means `once` and `always` if there is a GPU; a non-empty list requires a GPU.
  std::vector<TransferMode> modes;
  std::vector<HostMemoryKind> hosts{HostMemoryKind::pinned};
  std::vector<Implementation> impls{Implementation::library};
  Options options;
  /// One CPU series for each count. Empty means all usable cores.
  std::vector<int> threads;
  std::optional<int> device;
  /// The maximum device memory for operands, in bytes.
  std::optional<std::int64_t> device_memory;
  bool cpu = true;
  bool gpu = true;
  /// Flushes the operands from all caches before each sample.
  bool cold = false;
  /// One sample for each point and no repeat measurements, as in GPU-BLOB.
  bool one_sample = false;
  /// The time limit for one point of a searched range, in seconds.
  double budget = 20;
  /// The number of repeat passes over each crossover after the grid pass. Unless it is 0, each
  /// crossover gets at least three.
  int passes = 12;
  std::uint64_t seed = 1;

  std::vector<TransferMode> gpu_modes() const;
  bool operator==(const Plan&) const = default;
};

}  // namespace breakeven
