#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace breakeven::gui {

/// 0xRRGGBB
using Rgb = std::uint32_t;

/// Blends `colour` over `ground` with opacity `share`.
Rgb mix(Rgb colour, Rgb ground, double share);

/// The Okabe-Ito hues, which are distinguishable with color blindness, then two neutral colors.
enum class ColorRole { blue, vermilion, purple, yellow, green, sky, orange, plum, text, faint };
inline constexpr std::size_t hues = 8;

enum class Emphasis { full, baseline, previousRun };

struct LineStyle {
  ColorRole color = ColorRole::text;
  std::size_t dash = 0;  ///< Dash pattern index; 0 is solid.
  Emphasis weight = Emphasis::full;
  std::size_t mark = 0;  ///< Index of the marker shape along the line; 0 for none.

  bool operator==(const LineStyle&) const = default;
};

/// Lengths of dashes and gaps, in line widths. Empty for a solid line.
std::vector<double> dashesOf(const LineStyle& pen);

struct Theme {
  Rgb paper;
  Rgb panel;
  Rgb border;
  Rgb grid;
  Rgb text;
  Rgb faint;
  Rgb accent;
  Rgb warning;
  Rgb danger;
  std::array<Rgb, hues> colors;

  Rgb of(ColorRole color) const;
  Rgb of(const LineStyle& pen) const;
};

const Theme& getTheme(bool dark);

}  // namespace breakeven::gui
