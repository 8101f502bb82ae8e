#pragma once

#include <QString>

#include "core/io/export_formats.hpp"

/// The File and Help menu actions that show a dialog.
namespace breakeven::gui {

class MainWindow;

void askToOpen(MainWindow& window, const QString& directory = {});
void askToOpenDirectory(MainWindow& window);
void askToSaveRun(MainWindow& window);
void askToSavePlan(MainWindow& window);
void askToExport(MainWindow& window);
void askToExportData(MainWindow& window, const ExportFormat& format);
void askToExportReport(MainWindow& window);
/// Copies the view to the clipboard, in the page format of the last export.
void copyPicture(MainWindow& window);
/// Asks whether to discard an unsaved run. Returns true to discard it.
bool confirmLoss(MainWindow& window);
void showHelp(MainWindow& window);

}  // namespace breakeven::gui
