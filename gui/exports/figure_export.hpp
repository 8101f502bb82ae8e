#pragma once

#include <QByteArray>
#include <QString>
#include <functional>

#include "gui/exports/export_page.hpp"

/// Export functions, callable from any thread. All throw InputError or MeasurementError, and write
/// each file atomically.
namespace breakeven::gui {

/// The formats as file extensions. "csv" applies to tables only.
std::vector<std::string_view> exportFormats(bool withCsv);

void writeFile(const QString& path, const QByteArray& bytes);

/// The extension of `path` selects the format: png, svg, pdf, or csv for a table.
void exportView(const ViewState& viewState, const PageFormat& paper, const QString& path);

/// Receives the completed fraction, from 0 to 1, and returns false to cancel. May be called
/// concurrently.
using ProgressCallback = std::function<bool(double)>;

/// Writes every chart of every problem to `directory`, which must not exist yet.
void exportAllCharts(const ViewState& viewState, const PageFormat& paper, const QString& directory,
                     const QString& format, const ProgressCallback& reportProgress);

/// Writes a PDF with every chart of the selected problem, the throughput chart of each other
/// problem, and the threshold and machine tables.
void exportReport(const ViewInput& viewInput, const QString& path,
                  const ProgressCallback& reportProgress);

/// A file name without extension, such as "dgemm-d-d-d-throughput".
QString makeFileName(const ViewState& viewState);

}  // namespace breakeven::gui
