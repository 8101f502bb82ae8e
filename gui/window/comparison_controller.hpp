#pragma once

namespace breakeven::gui {

class RunController;
class ResultsPanel;

/// Computes the run comparison in the background whenever `stage` displays the Compare view.
void attachComparisonController(RunController& bench, ResultsPanel& stage);

}  // namespace breakeven::gui
