#pragma once

#include <QString>
#include <vector>

#include "core/workloads/potrf/fault_trial.hpp"

namespace breakeven::gui {

/// Small enough to show every element, with eight block columns.
inline constexpr potrf::Grid flipGrid{32, 4};

/// The response of one ABFT variant of the actual Cholesky code to one injected bit flip.
struct BitFlipTrace {
  /// The matrix after a step.
  struct Frame {
    potrf::Index step = 0;
    /// Indexed by element offset: true if it differs from the fault-free run at the same step.
    std::vector<bool> corrupted;
  };

  /// In execution order, so a step may repeat. The last frame is the result.
  std::vector<Frame> frames;
  potrf::Trial::Outcome outcome;

  /// The outcome as a short label, such as "Repaired".
  QString verdict() const;
  QString account() const;
};

BitFlipTrace traceBitFlip(potrf::Backend& cpu, potrf::AbftScheme protection,
                          const potrf::Fault& fault);

/// The nearest valid fault to `requested`: its phase can corrupt that element at that step.
potrf::Fault possibleFault(potrf::Fault requested);

}  // namespace breakeven::gui
