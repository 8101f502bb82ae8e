#pragma once

#include "gui/lessons/lesson.hpp"
#include "gui/runs/recording_library.hpp"

namespace breakeven::gui {

/// Evaluates every step without displaying it, so that the author finds errors in advance. Returns
/// one message per invalid step. Throws InputError if the recording cannot be read.
QStringList validateLesson(const Lesson& lesson, RecordingLibrary& recordings);

}  // namespace breakeven::gui
