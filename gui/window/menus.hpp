#pragma once

namespace breakeven::gui {

class MainWindow;

/// Adds the menus, their shortcuts, and the tool buttons above the chart to `window`.
void addMenus(MainWindow& window);

}  // namespace breakeven::gui
