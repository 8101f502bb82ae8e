#include "gui/charts/text_rendering.hpp"

#include <QCache>
#include <QFontDatabase>
#include <QFontMetricsF>
#include <QPainter>
#include <QTextLayout>
#include <array>
#include <cmath>
#include <mutex>

namespace breakeven::gui {
namespace {

QFont carriedFont(int pixels, QFont::Weight weight) {
  QFont font("Inter");
  font.setPixelSize(pixels);
  font.setWeight(weight);
  // Unhinted text keeps its proportions at any scale, so screen and exports share one layout.
  font.setHintingPreference(QFont::PreferNoHinting);
  font.setStyleStrategy(QFont::NoSubpixelAntialias);
  return font;
}

}  // namespace

QString qt(std::string_view text) {
  QString converted = QString::fromUtf8(QByteArrayView(text));
  for (QChar& letter : converted) {
    if ((letter < u' ' && letter != u'\n') || letter.isNonCharacter()) letter = u' ';
  }
  return converted;
}

QColor getColor(Rgb colour, double opacity) {
  QColor converted = QColor::fromRgb(colour);
  converted.setAlphaF(static_cast<float>(opacity));
  return converted;
}

QPen strokeOf(const LineStyle& pen, const Theme& theme, double width) {
  QPen stroke(getColor(theme.of(pen)), width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
  const std::vector<double> dashes = dashesOf(pen);
  if (!dashes.empty()) stroke.setDashPattern({dashes.begin(), dashes.end()});
  return stroke;
}

const QFont& getFont(Type type) {
  static std::once_flag loaded;
  std::call_once(loaded, [] {
    QFontDatabase::addApplicationFont(":/fonts/Inter-Regular.otf");
    QFontDatabase::addApplicationFont(":/fonts/Inter-SemiBold.otf");
  });
  // QFont is reentrant but not thread-safe, so each thread has its own instances.
  thread_local const std::array fonts{
      carriedFont(17, QFont::DemiBold), carriedFont(bodyTextSize, QFont::Normal),
      carriedFont(bodyTextSize, QFont::DemiBold), carriedFont(smallTextSize, QFont::Normal),
      carriedFont(smallTextSize, QFont::DemiBold)};
  return fonts[static_cast<std::size_t>(type)];
}

double widthOf(const QString& text, Type type) {
  // Cached, since text shaping is slow and labels rarely change between redraws.
  thread_local QCache<std::pair<QString, int>, double> known(4096);
  const std::pair key(text, static_cast<int>(type));
  if (!known.contains(key))
    known.insert(key, new double(QFontMetricsF(getFont(type)).horizontalAdvance(text)));
  return *known[key];
}

double heightOf(Type type) { return std::ceil(1.25 * getFont(type).pixelSize()); }

QString elided(const QString& text, Type type, double width) {
  QString line = text.simplified();
  if (widthOf(line, type) <= width) return line;
  return QFontMetricsF(getFont(type)).elidedText(line, Qt::ElideRight, width);
}

Label labelAt(const QString& text, Type type, ColorRole color, QPointF anchor, QPointF share) {
  const QSizeF size(widthOf(text, type), heightOf(type));
  const QPointF offset(share.x() * size.width(), share.y() * size.height());
  return {text, {anchor - offset, size}, type, color};
}

double addParagraph(Labels& labels, const QString& text, Type type, ColorRole color, QPointF corner,
                    double width) {
  // Fast path: most table cells fit on one line, and repeated ones hit the cache of `widthOf`.
  if (!text.isEmpty() && !text.contains(u'\n') && widthOf(text, type) <= width) {
    labels.push_back(labelAt(text, type, color, corner));
    return heightOf(type) + 1;
  }
  QTextOption option;
  option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
  double height = 0;
  for (const QString& paragraph : text.split(u'\n', Qt::SkipEmptyParts)) {
    QTextLayout layout(paragraph, getFont(type));
    layout.setTextOption(option);
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
      line.setLineWidth(width);
      const QRectF box(corner + QPointF(0, height),
                       QSizeF(line.naturalTextWidth(), heightOf(type)));
      labels.push_back({paragraph.mid(line.textStart(), line.textLength()), box, type, color});
      height += heightOf(type) + 1;
    }
    layout.endLayout();
  }
  return height;
}

void paintLabels(QPainter& painter, const Labels& labels, const Theme& theme) {
  for (const Label& label : labels) {
    painter.setFont(getFont(label.type));
    painter.setPen(getColor(theme.of(label.color)));
    const QPointF baseline(0, heightOf(label.type) / 2 + 0.36 * getFont(label.type).pixelSize());
    if (label.turned) {
      painter.save();
      painter.translate(label.box.bottomLeft());
      painter.rotate(-90);
      painter.drawText(baseline, label.text);
      painter.restore();
    } else {
      painter.drawText(label.box.topLeft() + baseline, label.text);
    }
  }
}

}  // namespace breakeven::gui
