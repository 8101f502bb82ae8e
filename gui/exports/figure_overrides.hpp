#pragma once

#include <QStringList>
#include <optional>

#include "gui/exports/export_page.hpp"

namespace breakeven::gui {

/// Adjustments to a view for publication, for exports made without the GUI.
struct FigureOverrides {
  QStringList labels;  ///< Empty, or one name per run in the order of opening.
  QStringList hidden;  ///< Hides each legend entry whose name contains one of these.
  std::optional<Range> x;
  std::optional<Range> y;  ///< If unset while `x` is set, fits the points within `x`.
  bool titled = true;
};

/// Throws InputError if an override does not apply to `viewState`.
ViewState applyOverrides(ViewState viewState, const FigureOverrides& overrides);

}  // namespace breakeven::gui
