#include "gui/plot/vertices.hpp"

namespace breakeven::gui {

Vertices::Vertices(std::vector<Vertex> vertices)
    : owner_(std::make_shared<const std::vector<Vertex>>(std::move(vertices))) {
  span::operator=(*owner_);
  for (const Vertex& vertex : *owner_) {
    x.include(vertex.x);
    y.include(vertex.y);
    noisy += vertex.flag == PointFlag::noisy;
    failed += vertex.flag == PointFlag::failed;
  }
}

}  // namespace breakeven::gui
