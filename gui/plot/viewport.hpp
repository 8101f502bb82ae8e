#pragma once

#include <optional>
#include <vector>

#include "gui/plot/figure.hpp"

namespace breakeven::gui {

struct ZoomRect {
  Range x;
  Range y;

  bool operator==(const ZoomRect&) const = default;
};

/// Axis scales and zoom history. Unzoomed axes fit the data; zoomed axes are fixed.
class Viewport {
 public:
  bool logX = true;
  bool logY = true;

  Scale xScale(const Axis& axis) const;
  Scale yScale(const Axis& axis) const;

  /// Ignores a `box` too small or too large for tick labels. With `amend`, replaces the latest
  /// zoom, so that one wheel gesture is one history entry.
  void zoomTo(const ZoomRect& box, bool amend = false);
  void back();
  void forward();
  /// Fits the axes to the data again. `back` undoes it.
  void fit();
  void forgetZooms();

  bool zoomed() const { return history_[index_].has_value(); }
  bool canGoBack() const { return index_ > 0; }
  bool canGoForward() const { return index_ + 1 < history_.size(); }

 private:
  void push(const std::optional<ZoomRect>& box);

  std::vector<std::optional<ZoomRect>> history_{std::nullopt};
  std::size_t index_ = 0;
};

}  // namespace breakeven::gui
