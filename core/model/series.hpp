#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/model/plan.hpp"
#include "core/model/shape.hpp"

namespace breakeven {

/// What is computed, independent of size. Series of one problem are compared with each other.
struct Problem {
  std::string workload;
  Precision precision = Precision::fp64;
  Shape shape;
  Options options;  ///< Only those that differ from their defaults.

  bool operator==(const Problem&) const = default;
};

/// One configuration of a problem, measured over a range of sizes.
struct Series {
  Problem problem;
  TransferMode mode = TransferMode::cpu;
  Implementation impl = Implementation::library;
  std::optional<HostMemoryKind> host;  ///< Set if `depends_on_host(mode)`.
  std::optional<std::int64_t> reuse;   ///< Unset if the timings are valid for any reuse.
  int threads = 0;                     ///< Thread count of a CPU series; 0 if unknown.
  Options options;                     ///< Options of `mode` that differ from their defaults.
  DataSource origin = DataSource::measured;
  bool cold = false;  ///< All caches are flushed before the first of the `reuse` calls.
  /// The CPU has no routine for the problem's precision, and computes in FP32.
  bool fallback = false;

  /// `problem` with the precision in which this series computes.
  Problem computed() const {
    return {problem.workload, fallback ? Precision::fp32 : problem.precision, problem.shape,
            problem.options};
  }
  bool on_gpu() const { return mode != TransferMode::cpu; }
  /// Whether both series have the same `reuse`, or either is valid for any reuse.
  bool shares_reuse_with(const Series& other) const {
    return !reuse || !other.reuse || reuse == other.reuse;
  }
  bool operator==(const Series&) const = default;
};

/// An index into `RunHeader::series`.
using SeriesId = std::size_t;

}  // namespace breakeven
