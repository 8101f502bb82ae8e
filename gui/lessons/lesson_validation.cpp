#include "gui/lessons/lesson_validation.hpp"

#include <QFileInfo>
#include <QRegularExpression>

#include "core/model/error.hpp"
#include "gui/runs/replay.hpp"

namespace breakeven::gui {
namespace {

/// An error message suffix that names a bundled recording containing `plan`; empty if none does.
std::string hintFor(const Plan& plan, RecordingLibrary& recordings) {
  for (const QString& name : recordingNames()) {
    try {
      makeExcerpt(recordings.run(findRecording(name)), plan, 1);
      return "; the recording '" + name.toStdString() + "' does";
    } catch (const InputError&) {
      continue;
    }
  }
  return {};
}

RunSnapshotPtr runOf(const LessonStep& step, const Run& recording, RecordingLibrary& recordings) {
  try {
    return makeSnapshot(makeExcerpt(recording, step.plan, 1), true);
  } catch (const InputError& error) {
    throw InputError(error.what() + hintFor(step.plan, recordings));
  }
}

void checkStep(const LessonStep& step, const RunSnapshotPtr& run) {
  for (const LessonAssertion& evidence : step.evidence) {
    if (const AssertionResult assertionResult = evaluateAssertion(evidence, *run);
        !assertionResult.supportsAnswer) {
      throw InputError("the recording does not bear out the answer: its figure is " +
                       assertionResult.text + ", which is outside the bounds");
    }
  }
  const QRegularExpression placeholder(R"(\{\s*figure[^}]*\})",
                                       QRegularExpression::CaseInsensitiveOption);
  const QStringList shown{step.text, step.question, step.choices.join(u' '), explain(step, *run)};
  if (const auto left = placeholder.match(shown.join(u' ')); left.hasMatch()) {
    throw InputError(left.captured().toStdString() +
                     " stands for nothing; the explanation takes {figure}, {figure2} and so on, "
                     "one for each entry of 'evidence'");
  }
  if (step.view->chart != nullptr && buildFigure(*step.view, {focusIn(run, {})}).panels.empty())
    throw InputError("the view '" + std::string(step.view->name) +
                     "' has nothing to show of its plan");
}

}  // namespace

QStringList validateLesson(const Lesson& lesson, RecordingLibrary& recordings) {
  const std::shared_ptr<const Run> recording = recordings.any(lesson.recording);
  QStringList faults;
  for (std::size_t at = 0; at < lesson.steps.size(); ++at) {
    try {
      checkStep(lesson.steps[at], runOf(lesson.steps[at], *recording, recordings));
    } catch (const InputError& error) {
      faults << QString("%1, step %2: %3")
                    .arg(QFileInfo(lesson.path).fileName(), QString::number(at + 1), error.what());
    }
  }
  return faults;
}

}  // namespace breakeven::gui
