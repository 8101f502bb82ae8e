#pragma once

#include <span>
#include <vector>

#include "gui/plot/figure.hpp"

/// Maps data to the unit square and clips it there, because SVG export ignores QPainter's clipping.
namespace breakeven::gui {

inline bool inSquare(const Point2d& point2d) {
  return std::min(point2d.x, point2d.y) > -1e-9 && std::max(point2d.x, point2d.y) < 1 + 1e-9;
}

/// The non-failed vertices in view and one beyond each side, in unit coordinates. Vertices in the
/// same one of `columns` bins are reduced to their median, with a band that covers all of theirs.
/// If `stacked`, bands must not overlap, so the bin's middle vertex is kept instead.
std::vector<Vertex> decimateLine(std::span<const Vertex> ascending, const Scale& x, const Scale& y,
                                 int columns, bool stacked = false);

/// The vertices in view (only flagged ones if `flaggedOnly`), in unit coordinates. Keeps the first
/// vertex with each flag in each cell of a `columns` by `rows` grid.
std::vector<Vertex> decimateMarkers(const Vertices& vertices, const Scale& x, const Scale& y,
                                    int columns, int rows, bool flaggedOnly);

/// The segments of `line` inside the unit square.
std::vector<Polyline> clipPolyline(const Polyline& line);

/// A band's edge, clipped to x in [0, 1] and with y clamped to [0, 1].
Polyline clamped(const Polyline& ascending);

}  // namespace breakeven::gui
