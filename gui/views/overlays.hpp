#pragma once

#include "gui/plot/figure.hpp"
#include "gui/views/view_input.hpp"

/// Another run drawn on the selected run's chart. Color and dash pattern identify the series in
/// every run; line weight and markers identify the run.
namespace breakeven::gui {

struct Overlay {
  std::string key;  ///< Legend key that hides the whole run.
  std::string name;
  Selection focus;
  LineStyle pen;  ///< Style of its legend entry.
  /// Each has the key of the matching series of the selected run, if there is one.
  std::vector<DisplaySeries> displayedSeries;

  bool isPinned() const { return pen.weight == Emphasis::baseline; }
};

/// Overlays for the pinned runs and the previous run. `own` holds the selected run's series.
std::vector<Overlay> listOverlays(const ViewInput& viewInput,
                                  const std::vector<DisplaySeries>& own);

/// Removes from each name in `own` the attributes in which a matching pinned series differs.
void nameInCommon(std::vector<DisplaySeries>& own, const std::vector<Overlay>& overlays,
                  const std::set<std::string>& hidden);

/// Identifies the runs in the title, the legend and the caption.
void nameRuns(Figure& page, const ViewInput& viewInput, const std::vector<Overlay>& overlays);

}  // namespace breakeven::gui
