#pragma once

#include <QByteArray>
#include <QImage>

#include "gui/exports/export_page.hpp"

/// Encode pages and tables as file contents. All throw InputError or MeasurementError.
namespace breakeven::gui {

QImage renderImage(const ExportPage& picture, const PageFormat& paper);
QByteArray encodePng(const QImage& image);
QByteArray encodeSvg(const ExportPage& picture, const PageFormat& paper);
QByteArray encodePdf(const std::vector<ExportPage>& pictures, const PageFormat& paper);
/// Numbers in base units at full precision. The last column names the machine.
QByteArray encodeCsv(const Table& table);

}  // namespace breakeven::gui
