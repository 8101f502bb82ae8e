#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/cost_curve.hpp"
#include "core/analysis/domain.hpp"
#include "core/model/error.hpp"
#include "core/model/run.hpp"

namespace breakeven {

/// The run lacks the series that a query needs. The message includes the command that measures
/// them.
struct InsufficientDataError : InputError {
  InsufficientDataError(const std::string& why, const std::string& remedy)
      : InputError(why + "; " + remedy), cause(why) {}

  std::string cause;
};

/// One configuration in which a routine can run, such as `once` from pinned memory.
struct ExecutionPath {
  Series series;  ///< Without its shape and its reuse.
  /// The time per call at each known 1/reuse, interpolated linearly in between.
  std::map<double, CostCurve> by_inverse_reuse;

  double seconds(const Dims& dims, std::int64_t reuse) const;
  /// If true, a reuse below the smallest measured one is assumed to take the same total time.
  bool amortizes_transfers() const {
    return series.on_gpu() && series.mode != TransferMode::resident;
  }
  /// Whether the path applies to operands that start and end in host memory of kind `host`.
  bool is_open_to(HostMemoryKind host) const {
    return series.mode != TransferMode::resident && series.host.value_or(host) == host;
  }
};

struct AdviceQuery {
  Dims dims;
  std::int64_t reuse = 1;
  HostMemoryKind host = HostMemoryKind::pageable;

  Shape shape() const;
  bool operator==(const AdviceQuery&) const = default;
};

struct OffloadAdvice {
  struct PathPrediction {
    const ExecutionPath* route = nullptr;
    double seconds = 0;
  };

  /// All applicable paths, fastest first, followed by `resident` for comparison.
  std::vector<PathPrediction> expectations;
  PathPrediction cpu;
  PathPrediction gpu;
  /// `undecided` if the GPU is predicted to be faster, but by less than the error of the fit or for
  /// dimensions outside the model's domain.
  Verdict verdict = Verdict::stay;
  bool exceeds_gpu_memory = false;
  bool is_in_domain = true;
  /// The smallest reuse at which offloading is faster, if any.
  std::optional<std::int64_t> break_even;
  /// Messages that say where the query extrapolates beyond the measurements.
  std::vector<std::string> caveats;

  bool should_offload() const { return verdict == Verdict::offload; }
  const PathPrediction& winner() const { return should_offload() ? gpu : cpu; }
};

/// Predicts the time of one routine at any dimensions from the measurements of a run.
class CostModel {
 public:
  /// Throws InsufficientDataError unless `run` has the routine on both the CPU and the GPU.
  CostModel(const Run& run, const std::string& workload, Precision precision);

  const std::vector<ExecutionPath>& execution_paths() const { return execution_paths_; }
  /// The paths that decide the verdict: upper bounds of the GPU's times, lower bounds of the CPU's.
  const std::vector<ExecutionPath>& conservative_paths() const { return conservative_paths_; }
  const Domain& domain() const { return domain_; }
  /// A model of the operands' size in bytes, and the largest size that may be offloaded.
  const CostCurve& operand_bytes() const { return operand_bytes_; }
  double max_operand_bytes() const { return max_operand_bytes_; }
  bool has_gpu_route(HostMemoryKind host) const;
  /// Throws InsufficientDataError, or InputError for the wrong number of dimensions.
  OffloadAdvice advise(const AdviceQuery& question) const;

 private:
  /// Fills `execution_paths_`, and returns the value of `measured_`.
  std::vector<Dims> fit_routes(const Run& run, const std::string& workload, Precision precision);

  std::vector<std::string> caveats(const AdviceQuery& question, const OffloadAdvice& advice) const;

  std::vector<ExecutionPath> execution_paths_;
  /// The dimensions at which both the CPU and the GPU were measured.
  std::vector<Dims> measured_;
  Domain domain_;
  CostCurve operand_bytes_;
  double max_operand_bytes_;
  std::vector<ExecutionPath> conservative_paths_;
};

}  // namespace breakeven
