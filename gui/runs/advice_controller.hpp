#pragma once

#include <QObject>

#include "gui/views/advice_state.hpp"

namespace breakeven::gui {

class RunController;

/// Computes offload advice from the displayed run. Fits the cost model in the background, once per
/// run and routine, and keeps the run that measured the query.
class AdviceController : public QObject {
  Q_OBJECT

 public:
  explicit AdviceController(RunController& bench);

  /// The state available now. `learned` is emitted when a fit or measurement updates it.
  AdviceState computeAdvice(const AdviceInput& asked);
  /// Measures the query in a background run, without changing the displayed run.
  void measure(const AdviceState& adviceState);

 signals:
  void learned();

 private:
  struct FittedModel {
    RunSnapshotPtr run;
    Problem routine;
    std::shared_ptr<const CostModel> model;
    std::string errorMessage;
  };
  struct AdviceMeasurement {
    AdviceInput asked;
    Plan plan;
    RunSnapshotPtr run;
  };

  void fit(const Problem& routine);

  RunController& controller_;
  FittedModel fit_;
  AdviceMeasurement trial_;
};

}  // namespace breakeven::gui
