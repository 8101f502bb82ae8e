#include "gui/plot/viewport.hpp"

#include <cmath>

namespace breakeven::gui {
namespace {

Scale scaleFor(const Axis& axis, bool wantsLog, const Range* zoom) {
  const bool log = wantsLog && !axis.linearOnly;
  const Scale whole = scaleAround(axis.data, log, axis.margin);
  if (zoom == nullptr) return whole;
  if (!log || zoom->low > 0) return {*zoom, log};
  // The zoom was set on a linear axis and includes zero, which a log axis cannot show.
  return {{std::min(whole.range.low, zoom->high / 10), zoom->high}, true};
}

bool canLabel(const Range& range) {
  return range.high > 1e-24 && range.high < 1e15 && (range.low <= 0 || range.low > 1e-24) &&
         range.high - range.low > 1e-3 * range.high;
}

}  // namespace

Scale Viewport::xScale(const Axis& axis) const {
  return scaleFor(axis, logX, zoomed() ? &history_[index_]->x : nullptr);
}

Scale Viewport::yScale(const Axis& axis) const {
  return scaleFor(axis, logY, zoomed() ? &history_[index_]->y : nullptr);
}

void Viewport::zoomTo(const ZoomRect& box, bool amend) {
  const ZoomRect positive{{std::max(box.x.low, 0.0), box.x.high},
                          {std::max(box.y.low, 0.0), box.y.high}};
  if (!canLabel(positive.x) || !canLabel(positive.y)) return;
  if (amend && zoomed()) --index_;
  push(positive);
}

void Viewport::back() {
  if (canGoBack()) --index_;
}

void Viewport::forward() {
  if (canGoForward()) ++index_;
}

void Viewport::fit() {
  if (zoomed()) push(std::nullopt);
}

void Viewport::forgetZooms() {
  history_.resize(1);
  index_ = 0;
}

void Viewport::push(const std::optional<ZoomRect>& box) {
  history_.resize(++index_);
  history_.push_back(box);
}

}  // namespace breakeven::gui
