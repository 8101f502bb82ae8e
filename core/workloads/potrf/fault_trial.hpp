#pragma once

#include "core/workloads/potrf/cholesky.hpp"
#include "core/workloads/potrf/residual.hpp"

namespace breakeven::potrf {

enum class FaultOutcome {
  repaired,   ///< Detected and corrected without a restart.
  restarted,  ///< Detected and corrected by a restart.
  harmless,   ///< Not detected, and the factor is correct.
  wrong,      ///< The factor is wrong, or there is none.
};

/// Factorizes one matrix repeatedly, and classifies each result by its residual.
class Trial {
 public:
  struct Outcome {
    Result result;
    double residual = 0;
    double seconds = 0;
    FaultOutcome fault_outcome = FaultOutcome::harmless;
  };

  /// Throws PointUnavailableError.
  Trial(Backend& backend, std::vector<double> matrix, Index n, std::uint64_t seed);

  Outcome run(const Method& method, std::span<const Fault> faults = {},
              const StepCallback& watcher = {});
  /// Copies the current matrix from the back end, whose streams must be idle.
  const std::vector<double>& fetch();

 private:
  Backend& backend_;
  std::vector<double> matrix_;
  std::vector<double> factor_;
  Residual residual_;
  std::shared_ptr<double> working_;
};

}  // namespace breakeven::potrf
