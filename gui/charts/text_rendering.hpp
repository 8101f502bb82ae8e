#pragma once

#include <QColor>
#include <QFont>
#include <QPen>
#include <QRectF>
#include <QString>
#include <string_view>
#include <vector>

#include "gui/plot/theme.hpp"

class QPainter;

/// Converts a Figure's text, colors and line styles to Qt types. Callable from any thread.
namespace breakeven::gui {

/// Replaces control characters other than line feeds with spaces, since SVG cannot contain them.
QString qt(std::string_view text);
QColor getColor(Rgb colour, double opacity = 1);
QPen strokeOf(const LineStyle& pen, const Theme& theme, double width);

/// Font size in layout units. Charts are laid out in these units and scaled when painted.
inline constexpr int bodyTextSize = 13;
inline constexpr int smallTextSize = 11;

enum class Type { title, body, strong, small, smallStrong };
/// The bundled font, so that charts render identically on every system.
const QFont& getFont(Type type);
double widthOf(const QString& text, Type type);
double heightOf(Type type);
QString elided(const QString& text, Type type, double width);

/// One line of plain text and its bounding box.
struct Label {
  QString text;
  QRectF box;
  Type type = Type::body;
  ColorRole color = ColorRole::text;
  bool turned = false;  ///< If true, rotated 90 degrees counterclockwise.
};
using Labels = std::vector<Label>;

/// Places the box's relative point `share` at `anchor`; (0.5, 0.5) is the box's center.
Label labelAt(const QString& text, Type type, ColorRole color, QPointF anchor, QPointF share = {});
/// Wraps `text` to `width`, appends the lines to `labels` and returns their total height.
double addParagraph(Labels& labels, const QString& text, Type type, ColorRole color, QPointF corner,
                    double width);
void paintLabels(QPainter& painter, const Labels& labels, const Theme& theme);

}  // namespace breakeven::gui
