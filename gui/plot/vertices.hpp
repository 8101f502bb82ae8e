#pragma once

#include <memory>
#include <span>
#include <vector>

#include "gui/plot/scale.hpp"

namespace breakeven::gui {

enum class PointFlag { none, noisy, failed };

struct Vertex {
  double x = 0;
  double y = 0;
  double low = 0;  ///< `low` and `high` bound the band around `y`.
  double high = 0;
  PointFlag flag = PointFlag::none;
};

/// A curve's vertices with their bounds and flag counts. Copies share the storage, so the cost of
/// building a Figure is independent of the vertex count.
class Vertices : public std::span<const Vertex> {
 public:
  Vertices() = default;
  explicit Vertices(std::vector<Vertex> vertices);

  Range x;
  Range y;
  std::size_t noisy = 0;
  std::size_t failed = 0;

 private:
  std::shared_ptr<const std::vector<Vertex>> owner_;
};

/// Applies `makeVertex` to each of `items`.
template <class Items, class VertexOf>
Vertices makeVertices(const Items& items, VertexOf makeVertex) {
  std::vector<Vertex> vertices;
  vertices.reserve(items.size());
  for (const auto& item : items) vertices.push_back(makeVertex(item));
  return Vertices(std::move(vertices));
}

}  // namespace breakeven::gui
