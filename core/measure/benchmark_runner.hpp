#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/measure/engine.hpp"
#include "core/model/run.hpp"

namespace breakeven {

class BlasLibrary;

/// Owns the process's BLAS library and GPUs, and runs plans on them. A process has one runner. Any
/// thread may use it, one at a time.
class BenchmarkRunner {
 public:
  /// Loads the BLAS library, by default OpenBLAS. This modifies the environment, so it must be
  /// called before other threads start. Throws MeasurementError.
  explicit BenchmarkRunner(const std::string& blas_library = {});
  ~BenchmarkRunner();

  /// The first call for `device` initializes CUDA, which can take a second.
  MachineInfo machine(int device = 0);

  /// The header of a run of `plan`. If `against` is set, the GPU series come from that run.
  /// Otherwise they are omitted if there is no GPU, unless `plan` requires one. Throws InputError
  /// or MeasurementError.
  RunHeader prepare(const Plan& plan, const Run* against = nullptr);

  /// Throws InputError unless this machine and the recording `against` match those in `header`.
  void check_resumable(const RunHeader& header, const Run* against = nullptr);

  /// `run_engine` on this machine. `sink` is called on this thread.
  void measure(Run run, const Run* against, RunControl& run_control, const EventSink& sink,
               const std::optional<RefinementRange>& refinement_range = std::nullopt);

  /// Another thread may call the library's routines while `measure` runs.
  const BlasLibrary& blas() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace breakeven
