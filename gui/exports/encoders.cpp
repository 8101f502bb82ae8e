#include "gui/exports/encoders.hpp"

#include <QBuffer>
#include <QImageWriter>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

#include <format>

#include "core/io/csv.hpp"
#include "core/model/error.hpp"
#include "gui/charts/text_rendering.hpp"

namespace breakeven::gui {
namespace {

constexpr double maxPixels = 2e8;
constexpr int maxPixelsAcross = 32'767;  // QPainter's coordinate limit

std::string csvCell(const Column& column, std::size_t row) {
  const std::string text = column.text(row);
  if (!column.isQuantity) return csv_text(text);
  return text.empty() ? "" : std::format("{:.10g}", column.number(row));
}

}  // namespace

QImage renderImage(const ExportPage& picture, const PageFormat& paper) {
  const double scale = paper.dpi / paper.unitsPerInch();
  const QSizeF pixels = picture.size * scale;
  if (pixels.width() * pixels.height() > maxPixels ||
      std::max(pixels.width(), pixels.height()) > maxPixelsAcross) {
    throw InputError("the image would have too many pixels; lower the DPI or export a PDF");
  }
  QImage image(pixels.toSize(), QImage::Format_RGB32);
  if (image.isNull()) throw InputError("there is no memory for an image of that size");
  image.fill(getTheme(paper.dark).paper | 0xff000000);
  QPainter painter(&image);
  painter.scale(scale, scale);
  picture.paint(painter);
  painter.end();
  image.setDotsPerMeterX(qRound(paper.dpi / 0.0254));
  image.setDotsPerMeterY(image.dotsPerMeterX());
  return image;
}

QByteArray encodePng(const QImage& image) {
  QBuffer buffer;
  QImageWriter writer(&buffer, "PNG");
  // 35 of 100: encoding dominates the export time, and this is faster than the default for a
  // slightly larger file.
  writer.setCompression(35);
  if (!writer.write(image))
    throw MeasurementError("cannot make the PNG: " + writer.errorString().toStdString());
  return buffer.data();
}

QByteArray encodeSvg(const ExportPage& picture, const PageFormat& paper) {
  QBuffer buffer;
  QSvgGenerator generator;
  generator.setOutputDevice(&buffer);
  generator.setResolution(qRound(paper.unitsPerInch()));
  generator.setSize((picture.size * generator.resolution() / paper.unitsPerInch()).toSize());
  generator.setViewBox(QRectF({}, picture.size));
  generator.setTitle("Breakeven");
  generator.setDescription("Made with Breakeven");
  QPainter painter(&generator);
  picture.paint(painter);
  painter.end();
  QByteArray svg = buffer.data();
  // Insert the title here, since QSvgGenerator in Qt 6.4 does not escape it.
  svg.replace("<title>Breakeven<", "<title>" + picture.title.toHtmlEscaped().toUtf8() + '<');
  // Text is not converted to paths. The fallback fonts are no wider than Inter, so labels fit.
  return svg.replace(R"(font-family="Inter")",
                     R"(font-family="Inter, Helvetica, Arial, sans-serif")");
}

QByteArray encodePdf(const std::vector<ExportPage>& pictures, const PageFormat& paper) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  writer.setCreator("Breakeven");
  writer.setTitle(pictures.front().title);
  QPainter painter;
  for (const ExportPage& picture : pictures) {
    const QPageSize size(picture.size / paper.unitsPerInch(), QPageSize::Inch, {},
                         QPageSize::ExactMatch);
    writer.setPageLayout({size, QPageLayout::Portrait, {}});
    if (painter.isActive()) {
      writer.newPage();
    } else {
      painter.begin(&writer);
    }
    const double scale = writer.resolution() / paper.unitsPerInch();
    painter.setTransform(QTransform::fromScale(scale, scale));
    picture.paint(painter);
  }
  painter.end();
  return buffer.data();
}

QByteArray encodeCsv(const Table& table) {
  std::string text;
  for (const Column& column : table.columns)
    text += csv_text(column.heading + (column.unit.empty() ? "" : " (" + column.unit + ")")) + ',';
  text += "Measured on\n";
  const std::string caption = csv_text(table.caption) + '\n';
  for (std::size_t row = 0; row < table.rows; ++row) {
    for (const Column& column : table.columns) text += csvCell(column, row) + ',';
    text += caption;
  }
  return QByteArray::fromStdString(text);
}

}  // namespace breakeven::gui
