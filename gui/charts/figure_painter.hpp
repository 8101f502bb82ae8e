#pragma once

#include "gui/charts/figure_layout.hpp"
#include "gui/charts/qtcharts_renderer.hpp"

namespace breakeven::gui {

/// Draws a Figure, on screen and in every export. Lines and bands use `layer` unless it is null.
/// With a null `layer`, any thread may call this, and a vector file gets one path per curve.
void paintPage(QPainter& painter, const Figure& page, const FigureLayout& layout,
               const Theme& theme, QtChartsRenderer* layer = nullptr);

}  // namespace breakeven::gui
