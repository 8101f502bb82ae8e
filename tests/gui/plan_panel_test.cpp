#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QSlider>
#include <QTest>

#include "core/io/plan_file.hpp"
#include "core/workloads/input_file.hpp"
#include "gui/panels/plan_panel.hpp"
#include "tests/gui/matchers.hpp"
#include "tests/support/hardware_runs.hpp"

namespace breakeven::test {
namespace {

void runToTheEnd(GuiFixture& fixture) {
  click(fixture.window, "Run");
  fixture.settle();
}

void startRunning(GuiFixture& fixture) {
  fixture.waitForNewRun([&] { click(fixture.window, "Run"); });
}

QStringList autosavedRuns(const GuiFixture& fixture) {
  QStringList paths;
  for (const QFileInfo& file : QDir(fixture.bench.autosaveDirectory()).entryInfoList(QDir::Files)) {
    paths.append(file.filePath());
  }
  return paths;
}

TEST(Tuning, OneClickGivesAnAnswerAndKeepsTheRunOnDisk) {
  GuiFixture fixture({.plan = parsePlan(tinyPlan)});
  click(fixture.window, "Measure this machine");
  fixture.settle();
  EXPECT_TRUE(fixture.run()->complete());
  EXPECT_THAT(fixture.label("headline"), Says("if data is reused 8 times"));
  EXPECT_EQ(curvesOfWeight(fixture.chart().page(), Emphasis::full), 3U);
  if (!fixture.bench.machine()->gpu) {
    EXPECT_THAT(fixture.label("origin"), Says("recording of another machine"));
    EXPECT_THAT(fixture.chart().page().caption, Says("on another machine"));
  }
  ASSERT_EQ(autosavedRuns(fixture).size(), 1);
  EXPECT_EQ(makeSnapshot(readRunFile(autosavedRuns(fixture)[0]), true)->pointCount(),
            fixture.run()->pointCount());
}

TEST(Tuning, SaysWhatWasNotRecorded) {
  GuiFixture fixture({.plan = parsePlan(R"({"shape": "3d,d,7", "sizes": "6,12"})")});
  if (fixture.bench.machine()->gpu) GTEST_SKIP() << "with a GPU the recording is not used";
  runToTheEnd(fixture);
  EXPECT_THAT(fixture.label("headline"), Says("was not recorded"));
  EXPECT_THAT(fixture.chart().page().caption, Says("Not recorded: GPU always"));
}

TEST(Tuning, EveryPresetAndAnyPlanPassThroughTheFormUnchanged) {
  GuiFixture fixture({.live = false});
  for (const Preset& preset : bundledPresets()) {
    pick(fixture.window, "Preset", preset.name);
    EXPECT_EQ(fixture.window.planPanel().plan(), preset.plan) << preset.name.toStdString();
  }
  const Plan odd = parsePlan(R"({"workload": ["gemm", "gemv"], "shape": ["2d,d,7", "d,3"],
      "sizes": "4..90", "step": 3, "reuse": [3, 5], "threads": [1, 2], "modes": "resident",
      "host": "pageable", "device": 0, "budget": 0.25, "seed": 77, "passes": 5,
      "cold": true, "no-cpu": true, "set": {"beta": 0.5}})");
  fixture.window.planPanel().setPlan(odd);
  EXPECT_EQ(fixture.window.planPanel().plan(), odd);
  EXPECT_EQ(named<QComboBox>(fixture.window, "Preset").currentIndex(), -1);
  for (const char* json :
       {R"({"no-gpu": true})", R"({"one-sample": true, "step": 2})", R"({"dims": "4,5,6"})"}) {
    fixture.window.planPanel().setPlan(parsePlan(json));
    EXPECT_EQ(fixture.window.planPanel().plan(), parsePlan(json)) << json;
  }
  EXPECT_FALSE(fixture.run());
}

TEST(Tuning, AFileOfInputsIsChosenInADialogAndJoinsTheChoices) {
  GuiFixture fixture({.live = false, .expanded = true});
  fixture.window.planPanel().setPlan(
      parsePlan(R"({"workload": "svd3", "set": {"input": "hard"}})"));
  const auto chosenAfter = [&fixture](const std::function<void(QDialog&)>& answer) {
    withDialogs([&] { pick(fixture.window, "Matrices", "From a file…"); }, {answer});
    return fixture.window.planPanel().plan().value().options.at("input");
  };
  EXPECT_EQ(chosenAfter(&QDialog::reject), "hard");
  const std::string file = fixture.directory.write("mine.txt", "1 2 3 4 5 6 7 8 10");
  EXPECT_EQ(chosenAfter(choosing(file)), input_file::without_home(file));
  pick(fixture.window, "Matrices", "random");
  EXPECT_TRUE(fixture.window.planPanel().plan().value().options.empty());
}

TEST(Tuning, AWrongFieldIsMarkedAndExplainedAsOneTypes) {
  GuiFixture fixture({.live = false, .expanded = true});
  for (const auto& [field, wrong, right] : {std::array{"Sizes", "9..x", "1..64"},
                                            {"Shape", "d,,d", "d,d,32"},
                                            {"Reuse values", "0", "4"},
                                            {"Alpha", "fast", "2"},
                                            {"Seed", "-1", "3"}}) {
    type(fixture.window, field, wrong);
    EXPECT_FALSE(named<QAbstractButton>(fixture.window, "Run").isEnabled()) << field;
    EXPECT_THAT(fixture.label("cost"), testing::Not(Says("series, about"))) << field;
    const QWidget& marked = named<QWidget>(fixture.window, QString(field).remove(" values"));
    EXPECT_TRUE(marked.property("invalid").toBool()) << field;
    type(fixture.window, field, right);
    EXPECT_FALSE(marked.property("invalid").toBool()) << field;
    EXPECT_THAT(fixture.label("cost"), Says("3 series, about"));
  }
  fixture.press("Ctrl+Shift+L");
  EXPECT_EQ(QGuiApplication::clipboard()->text().toStdString(),
            "breakeven run --shape d,d,32 --sizes 1..64 --reuse 4 --set alpha=2 --seed 3");
  click(fixture.window, "fp64");
  EXPECT_THAT(fixture.label("cost"), Says("choose at least one"));
}

TEST(Tuning, MovingAControlMeasuresAgainAndKeepsThePreviousRun) {
  GuiFixture fixture({.plan = parsePlan(tinyPlan)});
  runToTheEnd(fixture);
  fixture.waitForNewRun(
      [&] { QTest::keyClick(&named<QSlider>(fixture.window, "Reuse slider"), Qt::Key_Right); });
  fixture.settle();
  EXPECT_THAT(fixture.label("headline"), Says("reused 16 times"));
  EXPECT_EQ(curvesOfWeight(fixture.chart().page(), Emphasis::previousRun), 3U);
  runToTheEnd(fixture);
  EXPECT_EQ(curvesOfWeight(fixture.chart().page(), Emphasis::previousRun), 0U);
}

TEST(Tuning, MovingAControlDropsTheRunInProgress) {
  GuiFixture fixture({.plan = parsePlan(endlessPlan)});
  startRunning(fixture);
  fixture.bench.setPaused(true);
  const std::shared_ptr<RunDocument> stale = fixture.bench.runList().shown()->record;
  fixture.window.planPanel().setPlan(parsePlan(tinyPlan));
  fixture.waitForNewRun([&] { click(fixture.window, "pageable"); });
  fixture.settle();
  EXPECT_TRUE(fixture.run()->complete());
  EXPECT_EQ(fixture.run()->header->plan.hosts.size(), 2U);
  // It is kept only if it had run for five seconds, as it may have under a sanitizer.
  const RunEnd end = stale->snapshot()->end.value();
  EXPECT_EQ(end.outcome, Outcome::interrupted);
  EXPECT_EQ(fixture.bench.runList().runs().size(), end.at < 5 ? 1U : 2U);
  EXPECT_EQ(autosavedRuns(fixture).size(), end.at < 5 ? 1 : 2);
}

TEST(Tuning, ALargePlanWaitsForRun) {
  const GuiFixture fixture({.plan = parsePlan(endlessPlan)});
  EXPECT_THAT(fixture.label("cost"), Says("press Run"));
}

TEST(Tuning, PausesResumesStopsAndGoesOn) {
  GuiFixture fixture({.plan = parsePlan(endlessPlan)});
  startRunning(fixture);
  click(fixture.window, "Pause");
  EXPECT_EQ(fixture.label("status"), "Paused");
  const std::size_t paused = fixture.run()->pointCount();
  click(fixture.window, "Resume");
  waitUntil([&] { return fixture.run()->pointCount() > paused; });
  fixture.press("Ctrl+.");
  fixture.settle();
  EXPECT_EQ(fixture.run()->end->outcome, Outcome::interrupted);
  EXPECT_THAT(fixture.label("detail"), Says("Provisional"));

  const RunSnapshotPtr stopped = fixture.run();
  click(fixture.window, "Resume");
  waitUntil([&] { return fixture.run()->pointCount() > stopped->pointCount(); });
  EXPECT_EQ(fixture.run()->header, stopped->header);
}

TEST(Tuning, DraggingOverARangeMeasuresItMoreFinely) {
  GuiFixture fixture({.plan = parsePlan(tinyPlan)});
  runToTheEnd(fixture);
  const auto pointsIn = [&](Range sizes) {
    const std::vector<Point>& points = fixture.run()->trace(0).points;
    return std::ranges::count_if(points, [&](const Point& point) {
      return sizes.contains(static_cast<double>(point.size));
    });
  };
  const double y = fixture.chart().pageLayout().frames[0].y.fromUnit(0.5);
  fixture.drag(fixture.mapToPixel(9, y), fixture.mapToPixel(15, y), Qt::ShiftModifier);
  fixture.settle();
  EXPECT_EQ(pointsIn({9, 15}), 7);
  click(fixture.window, "Drag to Measure Finer");
  fixture.drag(fixture.mapToPixel(18, y), fixture.mapToPixel(22, y));
  fixture.settle();
  EXPECT_EQ(pointsIn({18, 22}), 5);
  EXPECT_FALSE(fixture.chart().viewport().zoomed());
}

TEST(Tuning, ARecordedRunIsNeverMixedWithTodaysFigures) {
  GuiFixture fixture;
  fixture.open(makeSyntheticRun({}));
  const RunSnapshotPtr before = fixture.run();
  fixture.drag(fixture.mapToPixel(9, 1), fixture.mapToPixel(15, 1), Qt::ShiftModifier);
  fixture.settle();
  EXPECT_THAT(fixture.label("noticeText"), Says("cannot be extended"));
  EXPECT_EQ(fixture.run(), before);
}

TEST(Tuning, APinnedRunIsOverlaidAndNamesItsMachine) {
  GuiFixture fixture;
  fixture.open(makeSyntheticRun(parsePlan(tinyPlan)), "elsewhere.jsonl");
  click(fixture.window, "Pin as Baseline");
  runToTheEnd(fixture);
  EXPECT_EQ(curvesOfWeight(fixture.chart().page(), Emphasis::baseline), 3U);
  EXPECT_THAT(fixture.chart().page().caption, Says("elsewhere: Recorded run: Made-up CPU"));
  pick(fixture.window, "Open runs", "elsewhere");
  fixture.press("Ctrl+B");
  fixture.press("Ctrl+W");
  EXPECT_FALSE(fixture.run()->fromFile);
  EXPECT_EQ(curvesOfWeight(fixture.chart().page(), Emphasis::baseline), 0U);
}

TEST(Tuning, ADiskThatRefusesLosesNothingUnasked) {
  const TemporaryDirectory directory;
  GuiFixture fixture({.plan = parsePlan(tinyPlan)}, directory.write("a-file", "") + "/runs");
  runToTheEnd(fixture);
  EXPECT_TRUE(fixture.run()->complete());
  EXPECT_THAT(fixture.label("noticeText"), Says("not being kept on disk"));
  withDialogs([&] { fixture.window.close(); }, {&QDialog::reject});
  EXPECT_TRUE(fixture.window.isVisible());
  withDialogs([&] { fixture.press("Ctrl+S"); }, {choosing(directory / "kept")});
  fixture.settle();
  EXPECT_TRUE(read_run(directory / "kept.jsonl").end());
  EXPECT_TRUE(fixture.window.close());
}

TEST(Tuning, SettingsAndLayoutReopenAsTheyWereLeft) {
  const Plan plan = parsePlan(R"({"workload": "gemv", "reuse": [2, 4]})");
  {
    GuiFixture fixture({.plan = plan});
    fixture.open(makeSyntheticRun(plan));
    click(fixture.window, "Live");
    click(fixture.window, "More options");
    fixture.showView("time");
    click(fixture.window, "Logarithmic Y Axis");
    fixture.press("Ctrl+D");
    fixture.window.resize(780, 560);
    storePreferences(fixture.window.preferences());
  }
  RunController bench(runner(), {});
  MainWindow again(bench, loadPreferences());
  const Preferences& restored = again.preferences();
  EXPECT_EQ(restored.plan, plan);
  EXPECT_TRUE(!restored.live && restored.expanded && restored.dark);
  EXPECT_EQ(restored.view, "time");
  EXPECT_EQ(restored.linearAxes, QStringList{"time/y"});
  EXPECT_EQ(restored.recentFiles.size(), 1);
  EXPECT_EQ(again.height(), 560);
}

TEST(Endurance, TwoHundredCyclesLeaveOnlyAFewRunsOpen) {
  GuiFixture fixture({.plan = parsePlan(R"({"sizes": "1..64", "threads": 1})")});
  fixture.churn(200);
  EXPECT_LE(fixture.bench.runList().runs().size(), 12U);
  EXPECT_EQ(fixture.label("noticeText"), "");
}

TEST(Endurance, ClosingMidRunLeavesAFileThatOpens) {
  const TemporaryDirectory directory;
  for (const bool paused : {false, true}) {
    GuiFixture fixture({.plan = parsePlan(endlessPlan)}, directory / "runs");
    startRunning(fixture);
    fixture.bench.setPaused(paused);
  }
  const QFileInfoList files =
      QDir(QString::fromStdString(directory / "runs")).entryInfoList(QDir::Files);
  ASSERT_EQ(files.size(), 2);
  for (const QFileInfo& file : files) {
    const auto run = readRunFile(file.filePath());
    EXPECT_FALSE(run.measurements(0).empty());
    EXPECT_EQ(run.end().value().outcome, Outcome::interrupted);
  }
}

}  // namespace
}  // namespace breakeven::test
