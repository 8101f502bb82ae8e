#pragma once

#include <QSizeF>
#include <QString>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "gui/plot/viewport.hpp"
#include "gui/views/view_registry.hpp"

class QPainter;

namespace breakeven::gui {

/// Physical size, resolution, font size and theme of an export.
struct PageFormat {
  QSizeF inches;
  int dpi = 0;
  double textPoints = 0;
  bool dark = false;

  /// Layout units per inch; body text is `bodyTextSize` units tall.
  double unitsPerInch() const;
};

struct PageFormatPreset {
  std::string_view name;
  std::string_view label;
  PageFormat paper;
};

std::span<const PageFormatPreset> papers();
/// Throws an InputError that lists the valid names if `name` is unknown.
PageFormat findPaper(std::string_view name);

/// One page that can be painted at any scale. It has the PageFormat's width, and exceeds its height
/// only if the content does not fit.
struct ExportPage {
  QSizeF size;
  std::function<void(QPainter&)> paint;
  QString title;
};

/// A view with its input and zoom, as displayed in the GUI.
struct ViewState {
  const View* view = nullptr;
  ViewInput viewInput;
  Viewport viewport;
  bool titled = true;  ///< If false, a chart omits its title, as in a publication.
};

/// A chart yields one page. So does a table, unless `paged`. Throws InputError.
std::vector<ExportPage> buildExportPages(const ViewState& viewState, const PageFormat& paper,
                                         bool paged);
/// The first page of `buildExportPages`, without building the others.
ExportPage buildFirstExportPage(const ViewState& viewState, const PageFormat& paper, bool paged);

}  // namespace breakeven::gui
