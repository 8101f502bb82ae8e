#include "gui/lessons/lesson.hpp"

#include <QDir>
#include <set>

#include "core/model/error.hpp"
#include "core/planning/calibration.hpp"
#include "core/util/limits.hpp"
#include "gui/lessons/strict_json_object.hpp"
#include "gui/runs/recording_library.hpp"
#include "gui/runs/run_files.hpp"

namespace breakeven::gui {
namespace {

constexpr int maxChoices = 12;

SeriesFilter patternFrom(const QJsonValue& value) {
  const StrictJsonObject fields(
      value, {"workload", "shape", "precision", "mode", "impl", "host", "reuse", "style"});
  const auto word = [&](const char* key) { return fields.text(key).toStdString(); };
  SeriesFilter pattern;
  if (fields.has("workload")) pattern.workload = trim_and_lowercase(word("workload"));
  if (fields.has("shape")) pattern.shape = Shape(word("shape"));
  if (fields.has("precision"))
    pattern.precision = parse_term<Precision>("precision", word("precision"));
  if (fields.has("mode")) pattern.mode = parse_term<TransferMode>("mode", word("mode"));
  if (fields.has("impl")) pattern.impl = parse_term<Implementation>("impl", word("impl"));
  if (fields.has("host")) pattern.host = parse_term<HostMemoryKind>("host", word("host"));
  if (fields.has("reuse")) pattern.reuse = fields.count("reuse", limits::reuse);
  if (fields.has("style")) pattern.style = parse_term<CommStyle>("style", word("style"));
  return pattern;
}

LessonAssertion evidenceFrom(const QJsonValue& value) {
  constexpr double endless = std::numeric_limits<double>::infinity();
  const StrictJsonObject fields(
      value, {"figure", "of", "over", "size", "over-size", "at-least", "at-most"});
  LessonAssertion evidence;
  evidence.figure = static_cast<LessonAssertion::Metric>(
      choose("figure", fields.text("figure").toStdString(),
             {"time", "threshold", "transfer-share", "error", "speed"}));
  evidence.of = patternFrom(fields.value("of", QJsonValue::Object));
  if (fields.has("over")) evidence.over = patternFrom(fields.value("over", QJsonValue::Object));
  if (evidence.figure != LessonAssertion::Metric::threshold) {
    evidence.of.size = fields.count("size", limits::dimension);
    if (evidence.over)
      evidence.over->size =
          fields.count(fields.has("over-size") ? "over-size" : "size", limits::dimension);
  }
  evidence.expected = {fields.number("at-least").value_or(-endless),
                       fields.number("at-most").value_or(endless)};
  return evidence;
}

void readChoices(const StrictJsonObject& fields, LessonStep& step) {
  for (const auto& choice : fields.list("choices")) {
    if (!choice.isString()) throw InputError("each of 'choices' must be text, in quotes");
    step.choices.append(choice.toString());
  }
  if (step.choices.size() > maxChoices) throw InputError("'choices' has more than 12 entries");
  step.answer = static_cast<int>(fields.hasType("answer", QJsonValue::String)
                                     ? step.choices.indexOf(fields.text("answer"))
                                     : fields.count("answer", step.choices.size()) - 1);
  if (step.answer < 0) throw InputError("'answer' is not the text of one of the 'choices'");
}

LessonStep stepFrom(const QJsonValue& value) {
  const StrictJsonObject fields(value, {"text", "plan", "view", "unit", "question", "choices",
                                        "answer", "explanation", "evidence"});
  LessonStep step{fields.text("text"), fields.plan("plan"),
                  &findView(fields.text("view").toStdString()), fields.text("question")};
  if (fields.has("choices") || fields.has("answer")) readChoices(fields, step);
  step.explanation = fields.text("explanation");
  if (fields.has("unit")) step.unit = parse_term<Unit>("unit", fields.text("unit").toStdString());
  if (fields.hasType("evidence", QJsonValue::Array)) {
    for (const auto& one : fields.list("evidence")) step.evidence.push_back(evidenceFrom(one));
  } else if (fields.has("evidence") || step.explanation.contains("{figure}")) {
    step.evidence = {evidenceFrom(fields.value("evidence", QJsonValue::Object))};
  }
  return step;
}

}  // namespace

Lesson readLesson(const QString& path) {
  const std::string text = readText(path, limits::plan_bytes);
  std::string location = path.toStdString();
  try {
    const StrictJsonObject fields = StrictJsonObject::parse(text, {"title", "recording", "steps"});
    Lesson lesson{fields.text("title"), bundledRecording, {}, path, text};
    if (fields.has("recording")) {
      const QString name = fields.text("recording");
      lesson.recording = QFileInfo(path).dir().absoluteFilePath(name);
      if (!name.contains(u'.') && !QFileInfo(lesson.recording).isFile())
        lesson.recording = findRecording(name);
    }
    for (const auto& step : fields.list("steps")) {
      location = path.toStdString() + ", step " + std::to_string(lesson.steps.size() + 1);
      lesson.steps.push_back(stepFrom(step));
    }
    return lesson;
  } catch (const InputError& error) {
    throw InputError(location + ": " + error.what());
  }
}

std::vector<Lesson> bundledLessons() {
  std::vector<Lesson> lessons;
  for (const QFileInfo& file : QDir(":/lessons").entryInfoList(QDir::Files, QDir::Name)) {
    lessons.push_back(readLesson(file.filePath()));
  }
  return lessons;
}

std::vector<std::int64_t> sizesOf(const LessonStep& step) {
  std::set<std::int64_t> sizes;
  for (const LessonAssertion& evidence : step.evidence) {
    if (evidence.figure == LessonAssertion::Metric::threshold) continue;
    sizes.insert({evidence.of.size, evidence.over.value_or(evidence.of).size});
  }
  return {sizes.begin(), sizes.end()};
}

QString explain(const LessonStep& step, const RunSnapshot& run) {
  QString text = step.explanation;
  bool supported = true;
  int number = 0;
  for (const LessonAssertion& evidence : step.evidence) {
    const AssertionResult assertionResult = evaluateAssertion(evidence, run);
    ++number;
    text.replace(number == 1 ? "{figure}" : QString("{figure%1}").arg(number),
                 QString::fromStdString(assertionResult.text));
    supported &= assertionResult.supportsAnswer;
  }
  if (!supported) text += "\n\nThis recording does not bear out the lesson's answer.";
  return text;
}

}  // namespace breakeven::gui
