#include "gui/plot/theme.hpp"

#include <cmath>

namespace breakeven::gui {

Rgb mix(Rgb colour, Rgb ground, double share) {
  Rgb mixed = 0;
  for (const int shift : {0, 8, 16}) {
    const double level = share * (colour >> shift & 0xff) + (1 - share) * (ground >> shift & 0xff);
    mixed |= static_cast<Rgb>(std::lround(level)) << shift;
  }
  return mixed;
}

std::vector<double> dashesOf(const LineStyle& pen) {
  static const std::vector<std::vector<double>> patterns{
      {},       {7, 2}, {2.5, 2},       {7, 2, 2.5, 2},
      {0.3, 2}, {4, 4}, {6, 2, 0.3, 2}, {2.5, 2, 0.3, 2, 0.3, 2}};
  return patterns[pen.dash % patterns.size()];
}

Rgb Theme::of(ColorRole color) const {
  if (color == ColorRole::text) return text;
  return color == ColorRole::faint ? faint : colors[static_cast<std::size_t>(color)];
}

Rgb Theme::of(const LineStyle& pen) const {
  constexpr std::array shares{1.0, 0.72, 0.3};
  return mix(of(pen.color), paper, shares[static_cast<std::size_t>(pen.weight)]);
}

const Theme& getTheme(bool dark) {
  static constexpr Theme day{
      .paper = 0xffffff,
      .panel = 0xf4f5f7,
      .border = 0xd3d8df,
      .grid = 0xe8ebef,
      .text = 0x1a202b,
      .faint = 0x5d6778,
      .accent = 0x0b67b2,
      .warning = 0x8a5a00,
      .danger = 0xc0262d,
      .colors = {0x0072b2, 0xd55e00, 0xb8559a, 0x9a8a00, 0x009e73, 0x3d9fd8, 0xd99400, 0x6a4a9c}};
  static constexpr Theme night{
      .paper = 0x14171d,
      .panel = 0x1c2028,
      .border = 0x38404d,
      .grid = 0x262c36,
      .text = 0xe8ebf0,
      .faint = 0x9ba5b5,
      .accent = 0x5cb0f2,
      .warning = 0xf0c05a,
      .danger = 0xff8078,
      .colors = {0x4aa8ee, 0xff8740, 0xe592c4, 0xf0e442, 0x2fc79b, 0xa5dbfa, 0xf5be45, 0xac92ea}};
  return dark ? night : day;
}

}  // namespace breakeven::gui
