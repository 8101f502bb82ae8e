#include <QMenuBar>
#include <QPushButton>
#include <QScreen>
#include <QTabBar>
#include <QTest>

#include "gui/charts/text_rendering.hpp"
#include "gui/lessons/lesson_validation.hpp"
#include "gui/panels/plan_panel.hpp"
#include "tests/gui/matchers.hpp"
#include "tests/gui/support/polling.hpp"

namespace breakeven::test {
namespace {

const QString teachersLesson = R"({"title": "Mine", "recording": "mine.jsonl", "steps": [
  {"text": "<b>Look</b>", "plan": {"sizes": "1..256", "modes": "always"}, "view": "speedup",
   "question": "Who wins at 256?", "choices": ["CPU", "GPU"], "answer": 2,
   "explanation": "By {figure}.",
   "evidence": {"figure": "time", "of": {"mode": "cpu"}, "over": {"mode": "always"},
                "size": 256, "at-least": 2}}]})";

QString lessonFile(const TemporaryDirectory& directory, const QString& from = {},
                   const QString& to = {}) {
  directory.write("mine.jsonl", serialize_run(makeSyntheticRun({}, 0)));
  const QString text = from.isEmpty() ? teachersLesson : QString(teachersLesson).replace(from, to);
  return QString::fromStdString(directory.write("lesson.json", text.toStdString()));
}

void predict(GuiFixture& fixture, const QString& choice) {
  QCoreApplication::processEvents();
  click(fixture.window, choice);
  click(fixture.window, "Show me");
  fixture.settle();
}

TEST(Lessons, EveryBundledAnswerIsTrueOfTheRecording) {
  RecordingLibrary recordings;
  EXPECT_EQ(bundledLessons().size(), 9U);
  for (const Lesson& lesson : bundledLessons()) {
    EXPECT_THAT(validateLesson(lesson, recordings), testing::IsEmpty());
    for (const LessonStep& step : lesson.steps)
      EXPECT_FALSE(step.evidence.empty()) << lesson.title.toStdString();
  }
}

TEST(Lessons, TheBundledRecordingReadsAsItsFileDoes) {
  EXPECT_TRUE(readRunFile(bundledRecording).events() ==
              parse_run(readText(bundledRecording, 1 << 30)).events());
}

TEST(Lessons, AskFirstAndThenShowTheRecording) {
  GuiFixture fixture;
  fixture.open(makeSyntheticRun({}));
  const Lesson lesson = bundledLessons().at(4);
  fixture.command(lesson.title).trigger();
  for (const LessonStep& step : lesson.steps) {
    QCoreApplication::processEvents();
    EXPECT_TRUE(fixture.chart().page().panels.empty());
    EXPECT_FALSE(named<QPushButton>(fixture.window, "Show me").isEnabled());
    const bool last = &step == &lesson.steps.back();
    predict(fixture, step.choices[last ? step.answer : (step.answer + 1) % step.choices.size()]);
    EXPECT_THAT(fixture.label("verdict"), Says(last ? "Right" : "Not quite"));
    EXPECT_THAT(fixture.label("explanation"), testing::Not(Says("{figure}")));
    EXPECT_THAT(fixture.label("origin"), Says("Recorded"));
    EXPECT_EQ(fixture.label("headline"), step.question);
    EXPECT_THAT(fixture.label("detail"), Says(step.choices[step.answer]));
    EXPECT_EQ(&fixture.window.stage().view(), step.view);
    EXPECT_FALSE(fixture.chart().page().panels.empty());
    click(fixture.window, last ? "Finish" : "Next");
  }
  EXPECT_TRUE(fixture.window.planPanel().isVisible());
  EXPECT_EQ(fixture.window.planPanel().plan(), lesson.steps.back().plan);
}

TEST(Lessons, ATeachersOwnRunsFromTheirRecording) {
  GuiFixture fixture;
  fixture.window.open({lessonFile(fixture.directory)});
  predict(fixture, "GPU");
  EXPECT_EQ(fixture.label("lessonText"), "<b>Look</b>");
  EXPECT_EQ(fixture.label("explanation"), "By 5.72.");

  fixture.window.open({lessonFile(fixture.directory, R"("at-least": 2)", R"("at-least": 50)")});
  predict(fixture, "GPU");
  EXPECT_THAT(fixture.label("explanation"), Says("does not bear out"));

  fixture.window.open(
      {lessonFile(fixture.directory, R"("modes": "always")", R"("modes": "resident")")});
  predict(fixture, "GPU");
  EXPECT_THAT(fixture.label("noticeText"), Says("the recording does not hold"));
}

TEST(Lessons, AFaultyFileNamesTheStepAndTheCause) {
  const TemporaryDirectory directory;
  for (const auto& [from, to, cause] :
       {std::array{R"("answer": 2)", R"("answer": 3)", "answer"},
        {R"("view": "speedup")", R"("view": "pie")", "pie"},
        {R"("question")", R"("command")", "unknown key 'command'"},
        {R"(["CPU", "GPU"])", "[]", "'choices' is empty"},
        {R"("1..256")", R"("big")", "big"},
        {R"("answer": 2)", R"("answer": "TPU")", "not the text of one"},
        {R"("size": 256,)", "", "'size' is missing"}}) {
    const QString path = lessonFile(directory, from, to);
    EXPECT_THAT([&] { readLesson(path); },
                testing::ThrowsMessage<InputError>(testing::AllOf(Says("step 1"), Says(cause))));
  }
}

TEST(Lessons, InvalidStepsAreReportedOnOpening) {
  GuiFixture fixture;
  for (const auto& [from, to, cause] :
       {std::array{R"("size": 256)", R"("size": 255)",
                   "step 1: the step has no sound point at size 255; try"},
        {R"({"mode": "cpu"})", R"({"mode": "once"})", "it has CPU"},
        {R"("at-least": 2)", R"("at-least": 50)", "its figure is 5.72"},
        {"{figure}", "{Figure}", "{Figure} stands for nothing"},
        {"{figure}", "{figure2}", "{figure2} stands for nothing"},
        {R"("speedup")", R"("timeline")", "'timeline' has nothing to show"},
        {R"({"sizes")", R"({"workload": "syrk", "sizes")", "the recording 'level3' does"},
        {"mine.jsonl", "yours.jsonl", "yours.jsonl"},
        {R"("steps")", R"("step")", "unknown key 'step'"}}) {
    fixture.window.open({lessonFile(fixture.directory, from, to)});
    fixture.settle();
    EXPECT_THAT(fixture.label("noticeText"), Says(cause));
  }
  fixture.window.open({lessonFile(fixture.directory, R"("answer": 2)", R"("answer": "GPU")")});
  predict(fixture, "GPU");
  EXPECT_EQ(fixture.label("noticeText"), "");
  EXPECT_EQ(fixture.label("verdict"), "Right.");
}

TEST(Lessons, FollowTheirFileAsItIsEdited) {
  GuiFixture fixture;
  fixture.window.open({lessonFile(fixture.directory)});
  lessonFile(fixture.directory, R"("speedup")", R"("pie")");
  pollUntil([&] { return fixture.label("noticeText").contains("pie"); });
  // As editors do it: a new file takes the place of the old.
  std::filesystem::remove(fixture.directory / "lesson.json");
  lessonFile(fixture.directory, R"("choices": ["CPU", "GPU"], "answer": 2,)", "");
  pollUntil([&] { return named<QPushButton>(fixture.window, "Show me").isEnabled(); });
  click(fixture.window, "Show me");
  fixture.settle();
  EXPECT_EQ(fixture.label("explanation"), "By 5.72.");
  EXPECT_EQ(fixture.label("verdict") + fixture.label("noticeText"), "");
}

TEST(Lessons, CanBeGivenWithKeysAlone) {
  GuiFixture fixture;
  const Lesson lesson = bundledLessons().front();
  for (const char* keys : {"F11", "Alt+1", "3", "PgDown"}) {
    fixture.press(keys);
    fixture.settle();
  }
  EXPECT_EQ(fixture.label("verdict"), "Right.");
  EXPECT_LE(fixture.window.minimumSizeHint().width(), 1024);
  for (const char* keys : {"PgDown", "PgDown"}) {
    fixture.press(keys);
    fixture.settle();
  }
  EXPECT_EQ(fixture.label("headline"), lesson.steps.at(1).question);
  EXPECT_EQ(fixture.label("verdict"), "");
  EXPECT_THAT(fixture.label("explanation"), Says("latency"));
  EXPECT_THAT(fixture.chart().page().panels.at(0).markers,
              testing::IsSupersetOf({testing::Field(&ThresholdMarker::label, "Size 4"),
                                     testing::Field(&ThresholdMarker::label, "Size 32")}));
  fixture.press("PgUp");
  EXPECT_EQ(fixture.label("headline"), lesson.steps.at(0).question);
}

TEST(Lessons, LeaveTheUsersUnitsAndAxesAsTheyWere) {
  const Preferences own{.linearAxes = {"time/y"},
                        .units = inPlaceOfAll(terms<Unit>().back().value)};
  GuiFixture fixture(own);
  ResultsPanel& stage = fixture.window.stage();
  fixture.window.beginLesson(bundledLessons().front());
  EXPECT_TRUE(stage.viewportOf(findView("time")).logY);
  EXPECT_TRUE(stage.units().empty());
  EXPECT_EQ(fixture.window.preferences().units, own.units);
  EXPECT_EQ(fixture.window.preferences().linearAxes, own.linearAxes);
  click(fixture.window, "Leave");
  EXPECT_FALSE(stage.viewportOf(findView("time")).logY);
  EXPECT_EQ(stage.units(), own.units);
}

TEST(Tabs, AllFitAWindowOf1280Pixels) {
  GuiFixture fixture;
  fixture.window.open({findRecording("precisions")});
  fixture.settle();
  fixture.window.stage().setView(findView("timeline"));
  fixture.settle();
  const auto& tabs = named<QTabBar>(fixture.window, "Views");
  for (int tab = 0; tab < tabs.count(); ++tab) EXPECT_LT(tabs.tabRect(tab).right(), tabs.width());
}

TEST(Replay, EndsWithTheOriginalsAnswer) {
  GuiFixture fixture({.replaySpeed = 1});
  fixture.open(makeSyntheticRun({}));
  const RunSnapshotPtr original = fixture.run();
  const QString headline = fixture.label("headline");
  std::vector<std::size_t> counts;
  QObject::connect(&fixture.bench.runList(), &RunList::updated,
                   [&] { counts.push_back(fixture.run()->pointCount()); });
  fixture.press("Ctrl+Shift+R");
  fixture.settle();
  EXPECT_NE(fixture.run(), original);
  EXPECT_LT(counts.at(0), original->pointCount());
  EXPECT_EQ(counts.back(), original->pointCount());
  EXPECT_EQ(fixture.label("headline"), headline);
}

TEST(Replay, KeepsToItsSpeedAndStartsOverWhole) {
  GuiFixture fixture({.replaySpeed = 1e-9});
  fixture.open(makeSyntheticRun({}));
  const std::size_t points = fixture.run()->pointCount();
  fixture.press("Ctrl+Shift+R");
  waitUntil([&] { return fixture.run()->pointCount() == 0; });
  fixture.command("64×").trigger();
  fixture.press("Ctrl+Shift+R");
  fixture.settle();
  EXPECT_EQ(fixture.run()->pointCount(), points);
  EXPECT_EQ(fixture.bench.runList().runs().size(), 2U);
}

TEST(Presenter, AWindowThatIsResizedWhileItIsRestyledIsStillPainted) {
  GuiFixture fixture;
  fixture.settle();
  fixture.window.update();  // as hiding the menus does
  fixture.window.setDark(true);
  fixture.window.resize(1400, 900);
  fixture.settle();
  const QImage seen = fixture.window.screen()->grabWindow(fixture.window.winId()).toImage();
  EXPECT_EQ(seen.pixelColor(700, 200), getColor(getTheme(true).paper));
}

TEST(Presenter, FillsTheScreenWithLargeTypeUntilEscape) {
  GuiFixture fixture;
  fixture.open(makeSyntheticRun({}));
  const QWidget* headline = fixture.window.findChild<QWidget*>("headline");
  const int defaultSize = headline->font().pixelSize();
  fixture.press("F11");
  fixture.settle();
  EXPECT_TRUE(fixture.window.isFullScreen());
  EXPECT_FALSE(fixture.window.menuBar()->isVisible() || fixture.window.planPanel().isVisible());
  EXPECT_GT(headline->font().pixelSize(), 1.4 * defaultSize);
  fixture.press("Ctrl+3");
  EXPECT_EQ(fixture.window.stage().view().name, "speedup");
  fixture.press("Esc");
  fixture.settle();
  EXPECT_TRUE(fixture.window.planPanel().isVisible());
  EXPECT_EQ(headline->font().pixelSize(), defaultSize);
}

}  // namespace
}  // namespace breakeven::test
