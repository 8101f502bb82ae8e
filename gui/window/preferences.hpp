#pragma once

#include <QByteArray>
#include <QStringList>

#include "gui/dialogs/export_dialog.hpp"
#include "gui/runs/launch_config.hpp"

namespace breakeven::gui {

/// The GUI state that persists between sessions.
struct Preferences {
  Plan plan;
  bool live = true;
  bool expanded = false;
  bool dark = false;
  QString view;
  QStringList linearAxes;  ///< Entries such as "time/x".
  UnitChoices units;
  QStringList question;  ///< The fields of the advice panel.
  QByteArray geometry;
  QByteArray splitter;
  QStringList recentFiles;
  ExportSettings exports;
  double replaySpeed = 0.25;
  LaunchConfig launchConfig;
};

/// Missing or invalid settings keep their defaults.
Preferences loadPreferences();
void storePreferences(const Preferences& preferences);

}  // namespace breakeven::gui
