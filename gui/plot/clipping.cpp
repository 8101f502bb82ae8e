#include "gui/plot/clipping.hpp"

#include <algorithm>
#include <cmath>

namespace breakeven::gui {
namespace {

Point2d between(const Point2d& from, const Point2d& to, double share) {
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
}

/// Narrows the parameter interval `part` to where lerp(`from`, `to`) lies in [0, 1].
Range within(Range part, double from, double to) {
  if (from == to) return from < 0 || from > 1 ? Range{} : part;
  const double enters = -from / (to - from);
  const double leaves = (1 - from) / (to - from);
  return {std::max(part.low, std::min(enters, leaves)),
          std::min(part.high, std::max(enters, leaves))};
}

Vertex summaryOf(std::vector<Vertex>& column) {
  Range band;
  for (const Vertex& vertex : column) {
    band.include(vertex.low);
    band.include(vertex.high);
  }
  const double x = column[column.size() / 2].x;
  const auto middle = column.begin() + std::ssize(column) / 2;
  std::nth_element(column.begin(), middle, column.end(),
                   [](const Vertex& one, const Vertex& other) { return one.y < other.y; });
  return {x, middle->y, band.low, band.high};
}

/// Maps a value to one of `cells` equal bins of a scale. Searches the bin edges, since a logarithm
/// for each of 100,000 values can take longer than the rest of a redraw.
class BinLookup {
 public:
  BinLookup(const Scale& scale, int cells) : edges_{-HUGE_VAL} {
    for (int cell = 1; cell < cells; ++cell)
      edges_.push_back(scale.fromUnit(static_cast<double>(cell) / cells));
    edges_.push_back(HUGE_VAL);
  }

  std::size_t operator()(double value) {
    // Consecutive vertices are usually in the same bin.
    if (value < edges_[last_] || value >= edges_[last_ + 1])
      last_ = std::upper_bound(edges_.begin() + 1, edges_.end() - 1, value) - edges_.begin() - 1;
    return last_;
  }

 private:
  std::vector<double> edges_;
  std::size_t last_ = 0;
};

}  // namespace

std::vector<Vertex> decimateLine(std::span<const Vertex> ascending, const Scale& x, const Scale& y,
                                 int columns, bool stacked) {
  const auto firstFrom = [&](double value) {
    return std::ranges::partition_point(ascending,
                                        [&](const Vertex& vertex) { return vertex.x < value; });
  };
  auto next = firstFrom(x.range.low);
  auto end = firstFrom(x.range.high);
  if (next != ascending.begin()) --next;
  if (end != ascending.end()) ++end;

  std::vector<Vertex> kept;
  std::vector<Vertex> column;
  while (next != end) {
    const double edge = x.fromUnit((std::floor(x.toUnit(next->x) * columns + 1e-9) + 1) / columns);
    column.clear();
    do {
      if (next->flag != PointFlag::failed) column.push_back(*next);
      ++next;
    } while (next != end && next->x < edge);
    if (column.size() > 1) column = {stacked ? column[column.size() / 2] : summaryOf(column)};
    for (const Vertex& vertex : column) {
      kept.push_back(
          {x.toUnit(vertex.x), y.toUnit(vertex.y), y.toUnit(vertex.low), y.toUnit(vertex.high)});
    }
  }
  return kept;
}

std::vector<Vertex> decimateMarkers(const Vertices& vertices, const Scale& x, const Scale& y,
                                    int columns, int rows, bool flaggedOnly) {
  std::vector<Vertex> kept;
  if (flaggedOnly && vertices.noisy + vertices.failed == 0) return kept;
  BinLookup columnOf(x, columns);
  BinLookup rowOf(y, rows);
  std::vector<bool> taken(static_cast<std::size_t>(columns + 1) * (rows + 1) * 3);
  for (const Vertex& vertex : vertices) {
    if ((flaggedOnly && vertex.flag == PointFlag::none) || !x.range.contains(vertex.x) ||
        !y.range.contains(vertex.y))
      continue;
    auto cell = taken[(rowOf(vertex.y) * (columns + 1) + columnOf(vertex.x)) * 3 +
                      static_cast<int>(vertex.flag)];
    if (!cell) kept.push_back({x.toUnit(vertex.x), y.toUnit(vertex.y), 0, 0, vertex.flag});
    cell = true;
  }
  return kept;
}

std::vector<Polyline> clipPolyline(const Polyline& line) {
  std::vector<Polyline> segments;
  bool joined = false;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const Point2d& from = line[i - 1];
    const Point2d& to = line[i];
    const Range part = within(within({0, 1}, from.x, to.x), from.y, to.y);
    if (!part.empty()) {
      if (!joined) segments.push_back({between(from, to, part.low)});
      segments.back().push_back(between(from, to, part.high));
    }
    joined = !part.empty() && part.high == 1;
  }
  return segments;
}

Polyline clamped(const Polyline& ascending) {
  Polyline edge;
  for (std::size_t i = 1; i < ascending.size(); ++i) {
    const Point2d& from = ascending[i - 1];
    const Point2d& to = ascending[i];
    const Range part = within({0, 1}, from.x, to.x);
    if (part.empty()) continue;
    const auto add = [&](double share) {
      const Point2d point2d = between(from, to, share);
      edge.push_back({point2d.x, std::clamp(point2d.y, 0.0, 1.0)});
    };
    if (edge.empty()) add(part.low);
    const Range seen = within(part, from.y, to.y);
    if (!seen.empty() && seen.low > part.low) add(seen.low);
    if (!seen.empty() && seen.high < part.high) add(seen.high);
    add(part.high);
  }
  return edge;
}

}  // namespace breakeven::gui
