#pragma once

#include "core/measure/benchmark_runner.hpp"
#include "gui/window/command_line_options.hpp"

namespace breakeven::gui {

/// Shows the window until it is closed, or writes the requested files. Requires a QApplication.
/// Returns the exit status. Throws InputError or MeasurementError.
int launch(BenchmarkRunner& runner, const CommandLineOptions& request);

/// A Qt message handler that suppresses the offscreen platform's harmless warning for each window.
void printQtMessage(QtMsgType type, const QMessageLogContext& context, const QString& message);

}  // namespace breakeven::gui
