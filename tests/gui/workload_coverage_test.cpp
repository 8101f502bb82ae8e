// What has to hold for every workload, unit, implementation and bundled recording.

#include <QComboBox>
#include <QLineEdit>
#include <QTabBar>
#include <QTest>

#include <algorithm>

#include "core/planning/plan_expansion.hpp"
#include "core/report/format.hpp"
#include "core/util/units.hpp"
#include "gui/panels/plan_panel.hpp"
#include "gui/views/display_units.hpp"
#include "tests/gui/matchers.hpp"

namespace breakeven::test {
namespace {

bool isShown(const GuiFixture& fixture, std::string_view name) {
  return std::ranges::any_of(fixture.window.findChildren<QWidget*>(), [&](const QWidget* widget) {
    return widget->accessibleName() == qt(name) && widget->isVisible();
  });
}

void pickWorkload(const GuiFixture& fixture, std::string_view name) {
  click(fixture.window, "Workload");
  click(fixture.window, qt(name));
}

bool hasTab(const GuiFixture& fixture, const char* view) {
  return named<QTabBar>(fixture.window, "Views")
      .isTabVisible(static_cast<int>(&findView(view) - views().data()));
}

const Column& columnOf(const Table& table, const std::string& heading) {
  return table.columns.at(std::ranges::find(table.columns, heading, &Column::heading) -
                          table.columns.begin());
}

TEST(Form, OffersWhatEachWorkloadDeclaresAndStaysValid) {
  GuiFixture fixture(
      {.plan = parsePlan(R"({"shape": "d,d,32"})"), .live = false, .expanded = true});
  for (const Workload* workload : workloads()) {
    if (workload->name == Plan().workloads.front()) continue;
    SCOPED_TRACE(workload->name);
    pickWorkload(fixture, workload->name);
    ASSERT_TRUE(fixture.window.planPanel().plan()) << fixture.label("cost").toStdString();
    const Plan plan = *fixture.window.planPanel().plan();
    EXPECT_THAT(plan.workloads, testing::ElementsAre(workload->name));
    EXPECT_EQ(plan.sizes.high, workload->default_max_size);
    for (const Term<Precision>& term : terms<Precision>()) {
      EXPECT_EQ(isShown(fixture, term.name),
                workload->precisions.size() > 1 &&
                    std::ranges::contains(workload->precisions, term.value));
    }
    EXPECT_EQ(isShown(fixture, "abft-online"),
              std::ranges::contains(workload->gpu_impls, Implementation::abft_online));
    EXPECT_EQ(isShown(fixture, "Reuse"), !workload->requires_single_call);
    for (const OptionSpec& spec : workload->options) EXPECT_TRUE(isShown(fixture, spec.label));
  }
}

TEST(Form, KeepsWhatTheUserEnteredWhenTheWorkloadChanges) {
  GuiFixture fixture({.live = false, .expanded = true});
  type(fixture.window, "Sizes", "8..99");
  pick(fixture.window, "Transpose B", "t");
  pickWorkload(fixture, "gemv");
  EXPECT_EQ(fixture.window.planPanel().plan(),
            parsePlan(R"({"workload": "gemv", "sizes": "8..99"})"));
  click(fixture.window, "Workload");
  click(fixture.window, "Several at once");
  click(fixture.window, "gemm");
  const Plan both =
      parsePlan(R"({"workload": ["gemv", "gemm"], "sizes": "8..99", "set": {"transb": "t"}})");
  EXPECT_EQ(fixture.window.planPanel().plan(), both);
  click(fixture.window, "gemv");
  click(fixture.window, "gemm");
  EXPECT_THAT(fixture.window.planPanel().plan()->workloads, testing::ElementsAre("gemm"));
}

TEST(Units, ReachTheChartTheCrosshairAndTheTable) {
  GuiFixture fixture;
  fixture.open(makeSyntheticRun({}));
  EXPECT_EQ(fixture.chart().page().y.title, "Throughput (GFLOP/s)");
  pick(fixture.window, "Unit", "GB/s");
  const Point& top = fixture.run()->trace(0).points.back();
  const double expected = 3.0 * 2048 * 2048 * 8 / top.seconds / 1e9;
  const Curve& curve = fixture.chart().page().panels.at(0).curves.at(0);
  EXPECT_EQ(fixture.chart().page().y.title, "Bandwidth (GB/s)");
  EXPECT_NEAR(curve.vertices.back().y / expected, 1, 1e-12);
  EXPECT_EQ(curve.read(curve.vertices.size() - 1).value,
            format_number(expected) + " GB/s, error " + format_relative_error(*top.error));
  const Table table = pointsTable(fixture.window.stage().viewState().viewInput);
  EXPECT_NEAR(columnOf(table, "GB/s").number(curve.vertices.size() - 1) / expected, 1, 1e-12);
  EXPECT_EQ(columnOf(table, "Error").number(curve.vertices.size() - 1), top.error);
  storePreferences(fixture.window.preferences());
  EXPECT_EQ(loadPreferences().units, (UnitChoices{{Unit::gflops, Unit::gigabytes}}));
}

TEST(Units, DefaultToTheWorkloadsOwnAndGiveNoEmptyCurve) {
  for (const Workload* workload : workloads()) {
    ViewInput viewInput = makeViewInput(
        makeSyntheticRun({.workloads = {std::string(workload->name)},
                          .precisions = {workload->precisions.front()},
                          .sizes = {1, 256},
                          .modes = workload->modes,
                          .impls = {workload->gpu_impls.empty() ? workload->cpu_impls.front()
                                                                : workload->gpu_impls.front()}}));
    EXPECT_EQ(unitOf(viewInput), workload->unit);
    for (const Term<Unit>& unit : terms<Unit>()) {
      viewInput.units = inPlaceOfAll(unit.value);
      EXPECT_GT(buildFigure(views().front(), viewInput).y.data.high, 0)
          << workload->name << unit.name;
    }
  }
}

TEST(Errors, HaveAViewOnlyWhereTheyWereMeasured) {
  GuiFixture fixture;
  EXPECT_FALSE(hasTab(fixture, "error"));
  breakeven::Run run = makeSyntheticRun({});
  run.add(Measurement{
      7,
      0,
      1,
      {{.series = 0, .samples = {1e-6}, .check = VerificationStatus::passed, .error = 0.0}}});
  fixture.open(run);
  EXPECT_TRUE(hasTab(fixture, "error"));
  fixture.showView("error");
  const Figure& page = fixture.chart().page();
  const Curve& curve = page.panels.at(0).curves.at(0);
  EXPECT_EQ(curve.vertices.size(), run.measurements(0).size() - 1);
  EXPECT_EQ(curve.vertices.back().y, fixture.run()->trace(0).points.back().error);
  EXPECT_EQ(curve.read(curve.vertices.size() - 1).location, "Size 2048 (2048x2048x2048)");
  EXPECT_THAT(page.caption, Says("Exact results are left out"));
  EXPECT_THAT(fixture.chart().pageLayout().yTicks,
              testing::Contains(testing::Field(&Tick::label, "1e-15")));
}

TEST(Precisions, ShareAChartWithTheirErrors) {
  const ViewInput viewInput = makeViewInput(makeSyntheticRun(parsePlan(
      R"({"precision": ["fp32", "fp64"], "workload": ["gemm", "gemv"], "modes": ["once", "resident"]})")));
  const Figure page = buildFigure(findView("precisions"), viewInput);
  std::vector<std::string> names;
  names.reserve(page.legend.size());
  for (const LegendEntry& entry : page.legend) names.push_back(entry.name);
  EXPECT_THAT(names,
              testing::ElementsAre("SGEMM, error up to 4.5e-15", "DGEMM, error up to 4.5e-15",
                                   "SGEMM on the CPU", "DGEMM on the CPU"));
  EXPECT_EQ(page.panels.at(0).curves.at(1).vertices.back().y,
            viewInput.focus.run->trace(5).points.back().gflops());
  EXPECT_FALSE(findView("precisions").isApplicable(makeViewInput(makeSyntheticRun({}))));
}

TEST(Impls, AreToldApartAndTheAnswerIsAboutTheFastest) {
  std::vector<Series> series = expand_series({}, 4);
  for (const Implementation impl : {Implementation::own, Implementation::abft_online}) {
    for (const std::size_t gpu : {1, 2}) series.emplace_back(series[gpu]).impl = impl;
  }
  const ViewInput viewInput = makeViewInput(makeSyntheticRun({}, series));
  const auto countLooks = [](const ViewInput& shown) {
    std::set<ColorRole> colors;
    std::set<std::pair<ColorRole, std::vector<double>>> pens;
    std::set<std::string> names;
    for (const DisplaySeries& displaySeries : listDisplaySeries(shown.focus)) {
      colors.insert(displaySeries.pen.color);
      pens.emplace(displaySeries.pen.color, dashesOf(displaySeries.pen));
      names.insert(displaySeries.name);
    }
    return std::array{colors.size(), pens.size(), names.size()};
  };
  EXPECT_THAT(countLooks(viewInput), testing::ElementsAre(3, 7, 7)) << "a colour for each mode";
  std::erase_if(series, [](const Series& one) { return one.mode == TransferMode::always; });
  EXPECT_THAT(countLooks(makeViewInput(makeSyntheticRun({}, series))), testing::Each(4));
  EXPECT_THAT(summarizeResults(viewInput).headline, Says("reused 8 times, with own code"));
  EXPECT_THAT(summarizeResults(viewInput).detail, Says("the library takes"));
}

TEST(Timeline, SetsTheStreamsAboveTheSerialScheduleOnOneAxis) {
  GuiFixture fixture;
  fixture.open(makeSyntheticRun({}));
  EXPECT_FALSE(hasTab(fixture, "timeline"));
  fixture.open(makeSyntheticRun(parsePlan(overlapPlan)), "overlap.jsonl");
  fixture.showView("timeline");
  pick(fixture.window, "Size shown", "Size 1024");
  const Figure& page = fixture.chart().page();
  ASSERT_EQ(page.panels.size(), 2U);
  const Point& serial = *fixture.run()->trace(1).pointAt(1024);
  const Point& overlapped = *fixture.run()->trace(3).pointAt(1024);
  const std::vector<Bar>& bars = page.panels[0].bars;
  ASSERT_EQ(bars.size(), overlapped.timeline.size() + 3);
  for (const PhaseSpan& span : overlapped.timeline) {
    EXPECT_TRUE(std::ranges::any_of(bars, [&](const Bar& bar) {
      return bar.x == Range{span.start, span.end} &&
             bar.y.contains(page.y.middleOf(static_cast<std::size_t>(span.phase)));
    }));
  }
  EXPECT_TRUE(bars.back().y.contains(page.y.middleOf(3)));
  EXPECT_DOUBLE_EQ(bars.back().x.low, serial.split->upload + serial.split->compute);
  EXPECT_THAT(page.panels[0].note, Says(qt(format_number(serial.seconds / overlapped.seconds))));
  EXPECT_THAT(fixture.label("headline"), Says("size 1024, from pinned memory"));
  fixture.window.stage().toggleSeries("GPU pipelined, pinned");
  EXPECT_EQ(page.panels.size(), 1U);
  EXPECT_THAT(fixture.label("headline"), Says("from pageable memory"));
}

TEST(RecordingLibrary, CoverEveryPresetAndEachHasOne) {
  RecordingLibrary recordings;
  QStringList paths{bundledRecording};
  for (const Preset& preset : bundledPresets()) {
    SCOPED_TRACE(preset.name.toStdString());
    EXPECT_EQ(coverageOf(recordings.covering(preset.plan).header(), preset.plan), 1);
    if (preset.recording.isEmpty()) continue;
    paths.append(preset.recording);
    EXPECT_EQ(coverageOf(recordings.run(preset.recording).header(), preset.plan), 1);
  }
  for (const QString& name : recordingNames()) {
    EXPECT_THAT(paths, testing::Contains(findRecording(name)));
    RunHeader resumed = recordings.run(findRecording(name)).header();
    resumed.recorded = std::exchange(resumed.taken, {});
    EXPECT_EQ(recordings.behind(resumed).header().taken, resumed.recorded);
  }
  EXPECT_EQ(&recordings.covering({}), &recordings.run(bundledRecording));
}

TEST(RecordingLibrary, StandInForTheGpuOfTheirWorkloadAndOpenFromTheirPreset) {
  GuiFixture fixture(
      {.plan = parsePlan(R"({"workload": "transfer", "sizes": "8,4096,1048576"})"), .live = false});
  click(fixture.window, "Run");
  fixture.settle();
  EXPECT_THAT(fixture.label("headline"), Says("Transfer: a latency of"));
  EXPECT_EQ(fixture.chart().page().y.title, "Bandwidth (GB/s)");
  EXPECT_EQ(fixture.run()->pointCount(), 3U);
  pick(fixture.window, "Preset", "Five precisions");
  click(fixture.window, "See it as recorded");
  fixture.settle();
  EXPECT_THAT(fixture.label("headline"), Says("as fast as"));
  EXPECT_THAT(fixture.label("detail").toStdString(),
              testing::ContainsRegex("tf32: [0-9]+ GFLOP/s, error"));
  EXPECT_THAT(fixture.label("origin"), Says("Recorded"));
}

TEST(RecordingLibrary, CoverTheSeriesAndSizesThatTheyHold) {
  const RunHeader held =
      makeSyntheticRun(parsePlan(R"({"sizes": "1..15", "reuse": [2, 8]})")).header();
  for (const auto& [plan, share] : {std::pair{R"({"sizes": "4..8", "reuse": 4})", 1.0},
                                    {R"({"sizes": "1..255"})", 0.5},
                                    {R"({"sizes": "1..15", "reuse": 16})", 0.5},
                                    {R"({"sizes": "1..15", "workload": "gemv"})", 0.0}}) {
    EXPECT_DOUBLE_EQ(coverageOf(held, parsePlan(plan)), share) << plan;
  }
}

}  // namespace
}  // namespace breakeven::test
