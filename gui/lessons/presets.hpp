#pragma once

#include <QString>
#include <vector>

#include "gui/views/view_registry.hpp"

namespace breakeven::gui {

struct Preset {
  QString name;
  QString description;
  Plan plan;
  QString recording;           ///< Path of a bundled run of `plan`; may be empty.
  const View* view = nullptr;  ///< The recommended view; may be null.
};

std::vector<Preset> bundledPresets();

}  // namespace breakeven::gui
