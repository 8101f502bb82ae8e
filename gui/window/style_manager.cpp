#include "gui/window/style_manager.hpp"

#include <QApplication>
#include <QResource>
#include <QWidget>

#include "gui/charts/text_rendering.hpp"

namespace breakeven::gui {

namespace {

void applyFont(Look look) {
  QFont font = getFont(Type::body);
  font.setPixelSize(qRound(bodyTextSize * look.magnification));
  font.setHintingPreference(QFont::PreferVerticalHinting);
  if (QApplication::font() != font) QApplication::setFont(font);
}

void applyStyle(QWidget& window, Look look) {
  const Theme& theme = getTheme(look.dark);
  const Rgb tint = mix(theme.accent, theme.paper, look.dark ? 0.2 : 0.11);
  const Rgb muted = mix(theme.faint, theme.panel, 0.55);

  QPalette palette(getColor(theme.panel), getColor(theme.paper));
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, getColor(theme.text));
    palette.setColor(QPalette::Disabled, role, getColor(muted));
  }
  palette.setColor(QPalette::Base, getColor(theme.paper));
  palette.setColor(QPalette::AlternateBase, getColor(mix(theme.panel, theme.paper, 0.7)));
  palette.setColor(QPalette::PlaceholderText, getColor(theme.faint));
  palette.setColor(QPalette::Highlight, getColor(theme.accent));
  palette.setColor(QPalette::HighlightedText, getColor(theme.paper));

  QString sheet = QString::fromUtf8(QResource(":/style.qss").uncompressedData());
  for (const auto& [name, colour] : {std::pair{"@paper", theme.paper},
                                     {"@panel", theme.panel},
                                     {"@border", theme.border},
                                     {"@grid", theme.grid},
                                     {"@text", theme.text},
                                     {"@faint", theme.faint},
                                     {"@muted", muted},
                                     {"@accent", theme.accent},
                                     {"@hover", mix(theme.accent, theme.text, 0.8)},
                                     {"@tint", tint},
                                     {"@good", mix(theme.of(ColorRole::green), theme.text, 0.75)},
                                     {"@warning", theme.warning},
                                     {"@danger", theme.danger},
                                     {"@alarm", mix(theme.danger, theme.paper, 0.1)}}) {
    sheet.replace(name, getColor(colour).name());
  }
  for (const auto& [name, pixels] :
       {std::pair{"@heading", 15}, {"@headline", 21}, {"@twoLines", 36}}) {
    sheet.replace(name, QString("%1px").arg(qRound(pixels * look.magnification)));
  }
  // Tabs use a smaller font, since they would not fit at full magnification.
  sheet.replace("@tab", QString("%1px").arg(qRound(std::max(13.0, 10 * look.magnification))));

  QApplication::setPalette(palette);
  window.setStyleSheet(sheet);
}

}  // namespace

StyleManager::StyleManager(QWidget& window, Look look) : window_(window), look_(look) {
  applyFont(look);
  applyStyle(window, look);
  turns_.setSingleShot(true);
  turns_.setInterval(3);
  turns_.callOnTimeout(&window, [this] { takeTurn(); });
}

void StyleManager::change(Look look) {
  look_ = look;
  turn_ = 0;
  window_.setUpdatesEnabled(false);
  turns_.start();
}

// Clears the old style sheet first, since Qt polishes every widget twice when replacing one.
void StyleManager::takeTurn() {
  switch (turn_++) {
    case 0: window_.setStyleSheet({}); break;
    case 1: applyFont(look_); break;
    case 2: applyStyle(window_, look_); break;
    default:
      window_.setUpdatesEnabled(true);
      // Force a repaint: a window resized in the meantime has a paint pending and requests no
      // other.
      return window_.repaint();
  }
  turns_.start();
}

}  // namespace breakeven::gui
