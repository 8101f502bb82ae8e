#pragma once

#include <QStringList>
#include <optional>
#include <vector>

#include "gui/lessons/lesson_assertion.hpp"
#include "gui/views/view_registry.hpp"

namespace breakeven::gui {

struct LessonStep {
  QString text;
  Plan plan;
  const View* view = nullptr;
  QString question;
  QStringList choices;  ///< Empty for an open question.
  int answer = 0;       ///< Index into `choices`.
  QString explanation;  ///< `{figure}`, `{figure2}`, ... are replaced by the `evidence` values.
  std::vector<LessonAssertion> evidence;
  std::optional<Unit> unit;  ///< Unset for the workload's default unit.
};

struct Lesson {
  QString title;
  QString recording;  ///< Path of the recorded run that the steps display.
  std::vector<LessonStep> steps;
  QString path;
  std::string source;  ///< The file's contents at load time.
};

/// Throws an InputError that names the file, the step and the error.
Lesson readLesson(const QString& path);
std::vector<Lesson> bundledLessons();

/// The sizes at which `step.evidence` is evaluated, ascending.
std::vector<std::int64_t> sizesOf(const LessonStep& step);
/// `step.explanation` with its placeholders filled from `run`, and a warning if `run` contradicts
/// the answer.
QString explain(const LessonStep& step, const RunSnapshot& run);

}  // namespace breakeven::gui
