#include "gui/window/preferences.hpp"

#include <QGuiApplication>
#include <QSettings>

#include "core/io/plan_file.hpp"

#include "core/model/error.hpp"
#include "gui/charts/text_rendering.hpp"

namespace breakeven::gui {
namespace {

QString unitKey(Unit declared) { return "units/" + qt(get_name(declared)); }

template <class Stored, class Visitor>
void forEachSetting(Stored& stored, Visitor visitSetting) {
  visitSetting("live", stored.live);
  visitSetting("expanded", stored.expanded);
  visitSetting("dark", stored.dark);
  visitSetting("view", stored.view);
  visitSetting("linearAxes", stored.linearAxes);
  visitSetting("question", stored.question);
  visitSetting("geometry", stored.geometry);
  visitSetting("splitter", stored.splitter);
  visitSetting("recentFiles", stored.recentFiles);
  visitSetting("replaySpeed", stored.replaySpeed);
  visitSetting("site/launcher", stored.launchConfig.launcher);
  visitSetting("site/command", stored.launchConfig.command);
  visitSetting("site/libraries", stored.launchConfig.libraries);
  visitSetting("export/inches", stored.exports.paper.inches);
  visitSetting("export/dpi", stored.exports.paper.dpi);
  visitSetting("export/textPoints", stored.exports.paper.textPoints);
  visitSetting("export/dark", stored.exports.paper.dark);
  visitSetting("export/format", stored.exports.format);
}

}  // namespace

Preferences loadPreferences() {
  const QSettings settings("breakeven", "window");
  Preferences stored{.dark = QGuiApplication::palette().window().color().lightness() < 128};
  forEachSetting(stored, [&]<class Value>(const char* key, Value& value) {
    value = settings.value(key, value).template value<Value>();
  });
  for (const Term<Unit>& declared : terms<Unit>()) {
    for (const Term<Unit>& chosen : terms<Unit>()) {
      if (settings.value(unitKey(declared.value)) == qt(chosen.name))
        stored.units[declared.value] = chosen.value;
    }
  }
  try {
    stored.plan = parse_plan(settings.value("plan", "{}").toString().toStdString());
  } catch (const InputError& error) {
    qWarning("The plan from last time cannot be used: %s", error.what());
  }
  return stored;
}

void storePreferences(const Preferences& preferences) {
  QSettings settings("breakeven", "window");
  forEachSetting(preferences,
                 [&](const char* key, const auto& value) { settings.setValue(key, value); });
  settings.remove("units");
  for (const auto& [declared, chosen] : preferences.units)
    settings.setValue(unitKey(declared), qt(get_name(chosen)));
  settings.setValue("plan", QString::fromStdString(serialize_plan(preferences.plan)));
}

}  // namespace breakeven::gui
