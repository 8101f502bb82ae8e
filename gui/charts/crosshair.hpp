#pragma once

#include <optional>

#include "gui/charts/figure_layout.hpp"

namespace breakeven::gui {

/// Identifies a vertex of a Figure. The crosshair snaps to vertices and never interpolates.
struct Hit {
  std::size_t panel = 0;
  std::size_t curve = 0;
  std::size_t vertex = 0;
};

std::optional<std::size_t> panelAt(const FigureLayout& layout, QPointF location);
std::optional<Hit> hitAt(const Figure& page, const FigureLayout& layout, QPointF location);

/// Pixel position of the vertex that is `along` vertices and `across` curves away from `hit`.
QPointF positionNextTo(const Figure& page, const FigureLayout& layout, Hit hit, int along,
                       int across);

/// The tooltip text of `hit`, for a screen reader.
QString readingOf(const Figure& page, const Hit& hit);

void paintCrosshair(QPainter& painter, const Figure& page, const FigureLayout& layout,
                    const Hit& hit, const Theme& theme);

}  // namespace breakeven::gui
