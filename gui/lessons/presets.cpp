#include "gui/lessons/presets.hpp"

#include "core/analysis/cost_model.hpp"
#include "core/util/limits.hpp"
#include "gui/lessons/strict_json_object.hpp"
#include "gui/runs/recording_library.hpp"
#include "gui/runs/run_files.hpp"

namespace breakeven::gui {

std::vector<Preset> bundledPresets() {
  std::vector<Preset> presets;
  const StrictJsonObject file =
      StrictJsonObject::parse(readText(":/presets.json", limits::plan_bytes), {"presets"});
  for (const auto& entry : file.list("presets")) {
    const StrictJsonObject fields(entry, {"name", "meaning", "plan", "recording", "view"});
    Preset preset{fields.text("name"), fields.text("meaning"), fields.plan("plan")};
    if (fields.has("recording")) preset.recording = findRecording(fields.text("recording"));
    if (fields.has("view")) preset.view = &findView(fields.text("view").toStdString());
    presets.push_back(std::move(preset));
  }
  presets.push_back({"Calibration",
                     "Assorted shapes and sizes, from which the view Advice predicts any problem.",
                     calibration_plan(), calibrationRecording});
  return presets;
}

}  // namespace breakeven::gui
