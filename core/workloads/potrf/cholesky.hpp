#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/workloads/potrf/block_backend.hpp"
#include "core/workloads/potrf/fault_injection.hpp"

namespace breakeven::potrf {

enum class AbftScheme { none, offline, online, enhanced };
inline constexpr std::array protections{AbftScheme::none, AbftScheme::offline, AbftScheme::online,
                                        AbftScheme::enhanced};

inline constexpr Index max_block_columns = 4096;

struct Method {
  AbftScheme protection = AbftScheme::none;
  Grid grid;
  /// Operands are verified at steps whose index is a multiple of `interval`.
  Index interval = 1;
  Index depth = 2;  ///< See `Backend::default_depth`.
};

/// An action that the ABFT scheme took to recover from a fault.
struct RecoveryEvent {
  enum class Kind { rebuilt_element, replaced_checksum, recomputed, restarted };

  Kind kind;
  Index step = 0;  ///< The step that detected the fault; the step count for the final verification.
  Range rows;      ///< The corrected elements; empty if a checksum was replaced.
  Range columns;
};

struct Result {
  /// The first column (1-based) with a non-positive pivot, if the matrix is not positive definite.
  std::optional<Index> indefinite_at;
  /// Verification failed on every attempt, so the factor is invalid.
  bool gave_up = false;
  std::vector<RecoveryEvent> incidents;
  /// The repeated arithmetic, as a fraction of one factorization.
  double redone = 0;

  bool has_factor() const { return !indefinite_at && !gave_up; }
  bool restarted() const;
};

/// Called after each step, while all streams are idle.
using StepCallback = std::function<void(Index step)>;

/// A blocked, left-looking Cholesky factorization with look-ahead.
class Cholesky {
 public:
  /// Allocates the checksum memory that `method` needs. Throws PointUnavailableError.
  Cholesky(Backend& backend, const Method& method);

  /// Overwrites the lower triangle of the symmetric `matrix` (in back-end memory, leading dimension
  /// n) with its factor. ABFT also needs the upper triangle, as the backup for recomputation. Each
  /// of `faults` is injected once.
  Result factorize(double* matrix, std::span<const Fault> faults = {},
                   const StepCallback& watcher = {});

  /// The size of the checksum memory, as a fraction of the matrix size.
  double extra_memory() const;

 private:
  Backend& backend_;
  Method method_;
  std::shared_ptr<double> checksum_memory_;
  std::shared_ptr<StepStatus> reports_;
};

}  // namespace breakeven::potrf
