#include "gui/window/comparison_controller.hpp"

#include "gui/panels/results_panel.hpp"
#include "gui/runs/run_controller.hpp"
#include "gui/views/comparison_view.hpp"

namespace breakeven::gui {
namespace {

class ComparisonController : public QObject {
 public:
  ComparisonController(RunController& bench, ResultsPanel& stage)
      : QObject(&stage), controller_(bench), resultsPanel_(stage) {
    connect(&stage, &ResultsPanel::changed, this, &ComparisonController::updateComparison);
    connect(&bench, &RunController::finished, this, &ComparisonController::updateComparison);
  }

 private:
  using Pair = std::pair<RunSnapshotPtr, RunSnapshotPtr>;

  void updateComparison() {
    const RunListEntry* before = controller_.runList().counterpart();
    const RunListEntry* after = controller_.runList().shown();
    // Do not compare during a run: recomputing for every new point would delay the measurement.
    const bool isSelected =
        resultsPanel_.showsComparison() && before != nullptr && !controller_.running();
    const Pair pair = isSelected ? Pair(before->snapshot, after->snapshot) : Pair();
    if (std::exchange(pair_, pair) == pair) return;
    if (isSelected) work(*before, *after);
    resultsPanel_.setComparison(nullptr);
  }

  void work(const RunListEntry& before, const RunListEntry& after) {
    controller_.runInBackground([this, before, after]() -> Callback {
      const auto runComparison = std::make_shared<const RunComparison>(
          RunComparison{{before.name.toStdString(), before.snapshot},
                        {after.name.toStdString(), after.snapshot},
                        compare(before.record->copy(), after.record->copy())});
      return [this, runComparison] {
        if (pair_ == Pair(runComparison->before.run, runComparison->after.run))
          resultsPanel_.setComparison(runComparison);
      };
    });
  }

  RunController& controller_;
  ResultsPanel& resultsPanel_;
  Pair pair_;
};

}  // namespace

void attachComparisonController(RunController& bench, ResultsPanel& stage) {
  new ComparisonController(bench, stage);
}

}  // namespace breakeven::gui
