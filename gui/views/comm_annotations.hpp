#pragma once

#include "gui/plot/figure.hpp"
#include "gui/views/result_summary.hpp"

/// Chart annotations and summary text for an MPI pattern, which has one series per CommStyle.
namespace breakeven::gui {

/// Marks each crossover between two styles, and shades the sizes at which the candidate is faster.
void markCrossovers(Figure& page, const ViewInput& viewInput,
                    const std::vector<DisplaySeries>& displayedSeries);
/// Sets `answer.headline` and `answer.detail`.
void describeStyles(ResultSummary& answer, const ViewInput& viewInput,
                    const std::vector<DisplaySeries>& displayedSeries);

}  // namespace breakeven::gui
