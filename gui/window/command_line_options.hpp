#pragma once

#include <QStringList>
#include <optional>

#include "core/analysis/cost_model.hpp"
#include "gui/exports/figure_overrides.hpp"

namespace breakeven::gui {

/// The parsed command line of `breakeven-gui`.
struct CommandLineOptions {
  QString help;  ///< If not empty, print it and exit.
  QStringList files;
  bool run = false;
  const View* view = nullptr;
  QString problem;
  std::int64_t reuse = 0;
  std::optional<AdviceQuery> question;
  std::optional<Unit> unit;
  std::int64_t timelineSize = 0;
  bool linearX = false;
  bool linearY = false;
  std::optional<bool> dark;

  QString picture;
  QString directory;
  QString format;
  QString report;
  QString screenshot;
  PageFormat paper;
  FigureOverrides overrides;
  std::optional<QSize> pixels;

  /// Whether to write output files and exit, without a display.
  bool batch() const { return !(picture + directory + report + screenshot).isEmpty(); }
};

/// Requires no QApplication. Throws InputError, also if an output exists and may not be
/// overwritten.
CommandLineOptions parseRequest(const QStringList& arguments);

}  // namespace breakeven::gui
