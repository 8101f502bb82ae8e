#pragma once

#include <QColor>
#include <QPen>
#include <QRectF>
#include <memory>
#include <vector>

#include "gui/plot/figure.hpp"

class QPainter;

namespace breakeven::gui {

/// Stroke and Band are in unit coordinates, already clipped to the unit square.
struct Stroke {
  Polyline line;
  QPen pen;
};

struct Band {
  Polyline upper;
  Polyline lower;
  QColor fill;
  bool smooth = true;  ///< Antialiased, which is slow for a jagged edge.
};

/// Draws on-screen lines and bands; the only user of QtCharts. For the GUI thread only. Axes,
/// legend and text are drawn elsewhere, because QtCharts truncates labels and cannot label a narrow
/// log axis.
class QtChartsRenderer {
 public:
  QtChartsRenderer();
  ~QtChartsRenderer();

  void paint(QPainter& painter, const QRectF& area, const std::vector<Band>& bands,
             const std::vector<Stroke>& strokes);

 private:
  struct Chart;
  std::unique_ptr<Chart> chart_;
};

}  // namespace breakeven::gui
