#include <QHeaderView>
#include <QMenu>
#include <QTableView>
#include <QTest>

#include "core/io/plan_file.hpp"
#include "gui/panels/plan_panel.hpp"
#include "tests/gui/matchers.hpp"

namespace breakeven::test {
namespace {

Range shownSizes(GuiFixture& fixture) { return fixture.chart().pageLayout().frames.at(0).x.range; }

void turnWheel(QWidget& widget, QPointF position, int notches) {
  QWheelEvent event(position, position, {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
  QApplication::sendEvent(&widget, &event);
}

TEST(Viewing, BoxAndWheelZoomHaveAHistory) {
  GuiFixture fixture;
  fixture.open(makeSyntheticRun({}));
  const Range whole = shownSizes(fixture);
  fixture.drag(fixture.mapToPixel(32, 1000), fixture.mapToPixel(256, 1));
  const Range box = shownSizes(fixture);
  EXPECT_NEAR(box.low, 32, 0.5);
  EXPECT_NEAR(box.high, 256, 3);
  const QPointF pivot = fixture.mapToPixel(100, 50);
  turnWheel(fixture.chart(), pivot, 3);
  EXPECT_GT(shownSizes(fixture).low, 45);
  EXPECT_NEAR(fixture.mapToPixel(100, 50).x(), pivot.x(), 1);
  QTest::mouseClick(&fixture.chart(), Qt::RightButton);
  EXPECT_EQ(shownSizes(fixture), box);
  click(fixture.window, "Show Everything");
  EXPECT_EQ(shownSizes(fixture), whole);
  fixture.press("Alt+Left");
  EXPECT_EQ(shownSizes(fixture), box);
  fixture.press("Alt+Right");
  EXPECT_EQ(shownSizes(fixture), whole);
}

TEST(Viewing, AZoomPersistsWhilePointsArrive) {
  GuiFixture fixture({.plan = parsePlan(endlessPlan)});
  fixture.waitForNewRun([&] { fixture.press("Ctrl+R"); });
  QCoreApplication::processEvents();
  turnWheel(fixture.chart(), fixture.chart().pageLayout().frames[0].area.center(), 1);
  const Frame zoomed = fixture.chart().pageLayout().frames[0];
  const std::size_t points = fixture.run()->pointCount();
  waitUntil([&] { return fixture.run()->pointCount() > points; });
  EXPECT_EQ(shownSizes(fixture), zoomed.x.range);
  EXPECT_EQ(fixture.chart().pageLayout().frames[0].y.range, zoomed.y.range);
}

TEST(Viewing, ScrollingOverTheFormLeavesThePlanAlone) {
  GuiFixture fixture({.expanded = true});
  for (const char* control : {"Preset", "Shape", "Reuse slider", "Transpose A"}) {
    turnWheel(named<QWidget>(fixture.window, control), {5, 5}, -1);
  }
  EXPECT_EQ(fixture.window.planPanel().plan(), Plan{});
}

TEST(Viewing, EachAxisIsLogOrLinear) {
  GuiFixture fixture;
  fixture.open(makeSyntheticRun({}));
  click(fixture.window, "Logarithmic X Axis");
  EXPECT_FALSE(fixture.chart().pageLayout().frames[0].x.log);
  EXPECT_TRUE(fixture.chart().pageLayout().frames[0].y.log);
  fixture.press("Ctrl+Shift+Y");
  EXPECT_EQ(fixture.chart().pageLayout().frames[0].y.range.low, 0);
}

TEST(Viewing, TheCrosshairRestsOnRealSamples) {
  GuiFixture fixture;
  const auto run = makeSyntheticRun({});
  fixture.open(run);
  fixture.showView("time");
  const std::vector<double> samples =
      run.measurement(run.measurements(0).at(256).front()).readings[0].samples;
  const QPointF beside = fixture.mapToPixel(262, samples[0]);
  const Hit hit = hitAt(fixture.chart().page(), fixture.chart().pageLayout(), beside).value();
  const Tooltip readout = fixture.chart().page().panels[0].curves[hit.curve].read(hit.vertex);
  EXPECT_EQ(readout.location, "Size 256 (256x256x256)");
  EXPECT_THAT(readout.samples, testing::Pointwise(testing::DoubleNear(1e-8), samples));

  const QImage before = fixture.chart().grab().toImage();
  QTest::mouseClick(&fixture.chart(), Qt::LeftButton, {}, beside.toPoint());
  EXPECT_NE(fixture.chart().grab().toImage(), before);
  QTest::keyClick(&fixture.chart(), Qt::Key_Right);
  EXPECT_THAT(fixture.chart().accessibleDescription(), Says("CPU, 4 threads. Size 323"));
  QTest::keyClick(&fixture.chart(), Qt::Key_Down);
  EXPECT_THAT(fixture.chart().accessibleDescription(), Says("reuse 8. Size 323"));
}

TEST(Viewing, ClickingTheLegendHidesASeriesAndTheAnswerFollows) {
  GuiFixture fixture;
  fixture.open(makeSyntheticRun({}));
  const auto toggle = [&] {
    QTest::mouseClick(&fixture.chart(), Qt::LeftButton, {},
                      fixture.chart().pageLayout().legend[1].center().toPoint());
  };
  toggle();
  EXPECT_EQ(fixture.chart().page().panels[0].curves.size(), 2U);
  EXPECT_THAT(fixture.label("headline"), Says("copied for every call"));
  toggle();
  EXPECT_EQ(fixture.chart().page().panels[0].curves.size(), 3U);
}

TEST(Viewing, ASmallChartOrAThresholdsRowOpensItsProblem) {
  GuiFixture fixture;
  fixture.open(makeSyntheticRun(parsePlan(richPlan)));
  fixture.press("Ctrl+7");
  QCoreApplication::processEvents();
  QTest::mouseClick(&fixture.chart(), Qt::LeftButton, {},
                    fixture.chart().pageLayout().frames.at(1).area.center().toPoint());
  EXPECT_EQ(fixture.window.stage().view().name, "throughput");
  EXPECT_THAT(fixture.label("headline"), Says("DGEMV"));

  fixture.showView("thresholds");
  auto& table = named<QTableView>(fixture.window, "Table");
  table.setCurrentIndex(table.model()->index(0, 0));
  QTest::keyClick(&table, Qt::Key_Return);
  EXPECT_THAT(fixture.label("headline"), testing::AllOf(Says("DGEMM"), Says("used once")));
  pick(fixture.window, "Reuse shown", "Reuse 64");
  pick(fixture.window, "Problem", "DGEMV");
  EXPECT_THAT(fixture.label("headline"), testing::AllOf(Says("DGEMV"), Says("64 times")));
}

TEST(Viewing, TheTableSortsByValueAndNotByText) {
  GuiFixture fixture;
  fixture.open(makeSyntheticRun({}));
  fixture.showView("points");
  const auto& table = named<QTableView>(fixture.window, "Table");
  EXPECT_EQ(table.model()->rowCount(), fixture.run()->pointCount());
  QHeaderView* header = table.horizontalHeader();
  for (const char* first : {"1", "2048"}) {
    QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                      {header->sectionPosition(1) + 20, 10});
    EXPECT_EQ(table.model()->index(0, 1).data().toString(), first);
  }
  fixture.showView("machine");
  EXPECT_EQ(table.model()->index(2, 1).data().toString(), "Made-up CPU");
}

TEST(Viewing, AMapOfOneRowOffersToMeasureMore) {
  GuiFixture fixture({.plan = parsePlan(tinyPlan)});
  fixture.open(makeSyntheticRun(parsePlan(tinyPlan)));
  fixture.showView("reuse");
  click(fixture.window, "Sweep Reuse");
  fixture.settle();
  EXPECT_EQ(fixture.chart().page().panels.at(0).curves.size(), 8U);
}

TEST(Viewing, TheThemeReachesChartAndWidgets) {
  GuiFixture fixture;
  fixture.open(makeSyntheticRun({}));
  for (const bool dark : {true, false}) {
    fixture.press("Ctrl+D");
    fixture.settle();
    EXPECT_EQ(fixture.chart().grab().toImage().pixelColor(1, 1), getColor(getTheme(dark).paper));
    EXPECT_EQ(fixture.window.grab().toImage().pixelColor(4, 300), getColor(getTheme(dark).panel));
  }
}

TEST(Viewing, EveryControlHasANameAndEveryShortcutIsUnique) {
  GuiFixture fixture({.expanded = true});
  fixture.open(makeSyntheticRun(parsePlan(richPlan)));
  for (const QWidget* widget : fixture.window.findChildren<QWidget*>()) {
    const bool takesFocus =
        (widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr;
    if (widget->isVisible() && takesFocus) {
      EXPECT_NE(widget->accessibleName(), "") << widget->metaObject()->className();
    }
  }
  std::set<QKeySequence> taken;
  for (const QAction* action : fixture.window.actions()) {
    for (const QKeySequence& keys : action->shortcuts()) EXPECT_TRUE(taken.insert(keys).second);
  }
}

TEST(Viewing, ACurveThatEndsEarlySaysWhy) {
  GuiFixture fixture;
  breakeven::Run run = makeSyntheticRun({});
  run.add(SkippedPoint{0, 4096, SkipCause::memory, "it needs 9 GiB"});
  fixture.open(run);
  EXPECT_THAT(fixture.label("detail"),
              Says("CPU, 4 threads is skipped from size 4096: it needs 9 GiB."));
}

TEST(Files, DroppedRunsAndPlansOpenAndBecomeRecent) {
  GuiFixture fixture;
  const std::string run = fixture.directory.write("a&b.json", serialize_run(makeSyntheticRun({})));
  fixture.drop({run});
  EXPECT_THAT(fixture.label("origin"), Says("not measured now"));
  fixture.drop({fixture.directory.write("plan.json", tinyPlan)});
  EXPECT_EQ(fixture.window.planPanel().plan(), parsePlan(tinyPlan));

  fixture.press("Ctrl+W");
  EXPECT_FALSE(fixture.run());
  QMenu* file = fixture.command("File").menu();
  file->popup({});
  fixture.command("Open Recent").menu()->actions().at(1)->trigger();
  file->hide();
  fixture.settle();
  EXPECT_TRUE(fixture.run());
}

TEST(Files, GpuBlobsFilesOpenAndAreLabelled) {
  GuiFixture fixture;
  const std::string csv = read_text(BREAKEVEN_TEST_DATA "/gpu-blob-dgemm.csv");
  fixture.directory.write("blob/dgemm_square_square_M=N=K.csv", csv);
  withDialogs([&] { fixture.press("Ctrl+Shift+O"); }, {choosing(fixture.directory / "blob")});
  fixture.settle();
  EXPECT_THAT(fixture.label("headline"), Says("DGEMM: offload from"));
  EXPECT_THAT(fixture.label("origin"), Says("GPU-BLOB"));
  EXPECT_THAT(fixture.chart().page().caption, Says("GPU-BLOB"));
}

TEST(Files, BadOnesAreExplainedAndChangeNothing) {
  GuiFixture fixture;
  fixture.open(makeSyntheticRun({}));
  const RunSnapshotPtr before = fixture.run();
  for (const auto& [name, text, cause] : {std::array{"a.jsonl", "not a run\n", "a.jsonl"},
                                          {"b.json", R"({"sizes": "9..1"})", "sizes"},
                                          {"c.json", R"({"blas": "/tmp/evil.so"})", "blas"},
                                          {"d.json", R"({"title": "x", "steps": [})", "line 1"}}) {
    fixture.drop({fixture.directory.write(name, text)});
    EXPECT_THAT(fixture.label("noticeText"), Says(cause));
  }
  EXPECT_EQ(fixture.run(), before);
  EXPECT_EQ(fixture.window.planPanel().plan(), Plan{});
}

TEST(Files, ASavedPlanOpensAgain) {
  GuiFixture fixture({.plan = parsePlan(richPlan)});
  withDialogs([&] { fixture.press("Ctrl+Shift+S"); }, {choosing(fixture.directory / "mine")});
  fixture.window.planPanel().setPlan({});
  withDialogs([&] { fixture.press("Ctrl+O"); }, {choosing(fixture.directory / "mine.json")});
  EXPECT_EQ(fixture.window.planPanel().plan(), parsePlan(richPlan));
}

}  // namespace
}  // namespace breakeven::test
