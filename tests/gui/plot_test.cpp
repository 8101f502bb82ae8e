#include <cmath>
#include <random>

#include "core/analysis/thresholds.hpp"
#include "core/io/run_loader.hpp"
#include "core/measure/plan_estimate.hpp"
#include "core/report/format.hpp"
#include "gui/plot/clipping.hpp"
#include "tests/gui/matchers.hpp"

namespace breakeven::test {
namespace {

using testing::ElementsAre;

std::vector<std::string> labelsOf(const Scale& scale, Notation notation, double gap) {
  std::vector<std::string> labels;
  for (const Tick& tick : computeTicks(scale, notation, gap)) labels.push_back(tick.label);
  return labels;
}

TEST(Ticks, AreRoundAndReadWell) {
  EXPECT_THAT(labelsOf({{1, 64}, true}, Notation::count, 0.2), ElementsAre("1", "4", "16", "64"));
  EXPECT_THAT(labelsOf({{1e-3, 0.1}, true}, Notation::number, 0.4),
              ElementsAre("0.001", "0.01", "0.1"));
  EXPECT_THAT(labelsOf({{1e-7, 1e-5}, true}, Notation::seconds, 0.4),
              ElementsAre("100 ns", "1 µs", "10 µs"));
  EXPECT_THAT(labelsOf({{1, 1 << 30}, true}, Notation::count, 0.31),
              ElementsAre("1", "1 Ki", "1 Mi", "1 Gi"));
  EXPECT_THAT(labelsOf({{81, 99}, true}, Notation::count, 0.2), ElementsAre("85", "90", "95"));
  EXPECT_THAT(labelsOf({{1.5e-7, 6e-6}, true}, Notation::scientific, 0.3),
              ElementsAre("2e-07", "1e-06", "5e-06"));
  EXPECT_THAT(labelsOf({{0, 100}, false}, Notation::percent, 0.3),
              ElementsAre("0%", "50%", "100%"));
}

TEST(Ticks, ExistAndDifferAtAnyZoom) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> share;
  for (int trial = 0; trial < 2000; ++trial) {
    const double low = std::pow(10, 16 * share(random) - 9);
    const Scale scale{{low, low * (1 + std::pow(10, 9 * share(random) - 3))}, trial % 2 == 0};
    const std::vector<std::string> labels = labelsOf(scale, Notation::number, 0.08);
    ASSERT_GE(labels.size(), 2U) << low << " to " << scale.range.high;
    ASSERT_EQ(std::set(labels.begin(), labels.end()).size(), labels.size());
  }
}

TEST(Geometry, CutsALineThatLeavesAndComesBack) {
  const std::vector<Polyline> segments =
      clipPolyline({{-1, 0.5}, {0.25, 0.5}, {0.5, 1.5}, {0.75, 0.5}, {2, 0.5}});
  ASSERT_EQ(segments.size(), 2U);
  EXPECT_NEAR(segments[0].front().x, 0, 1e-12);
  EXPECT_NEAR(segments[0].back().x, 0.375, 1e-12);
  EXPECT_NEAR(segments[1].front().x, 0.625, 1e-12);
  EXPECT_NEAR(segments[1].back().x, 1, 1e-12);
}

TEST(Geometry, PressesABandAgainstTheEdgeWhereItCrossesIt) {
  const Polyline edge = clamped({{-1, 0}, {1, 4}, {3, 0}});
  EXPECT_TRUE(std::ranges::all_of(
      edge, [](Point2d point2d) { return inSquare(point2d) && point2d.y == 1; }));
  EXPECT_NEAR(clamped({{0, 0}, {1, 4}}).at(1).x, 0.25, 1e-12);
}

TEST(Geometry, ThinningKeepsASpikeInTheBandAndDropsFailedPoints) {
  std::vector<Vertex> vertices;
  for (int x = 1; x <= 10'000; ++x) vertices.push_back({1.0 * x, 1, 1, 1});
  vertices[5000] = {5001, 8, 8, 8};
  vertices[7000] = {7001, 10, 10, 10, PointFlag::failed};
  const std::vector<Vertex> kept = decimateLine(vertices, {{0, 10'000}}, {{0, 10}}, 100);
  EXPECT_LE(kept.size(), 102U);
  Range line;
  Range band;
  for (const Vertex& vertex : kept) {
    line.include(vertex.y);
    band.include(vertex.high);
  }
  EXPECT_DOUBLE_EQ(line.high, 0.1);
  EXPECT_DOUBLE_EQ(band.high, 0.8);
}

TEST(Viewport, AZoomMadeOnALinearAxisSurvivesTheSwitchToLog) {
  Viewport viewport;
  viewport.zoomTo({{-5, 100}, {0, 10}});
  EXPECT_GT(viewport.xScale({.data = {1, 2048}}).range.low, 0);
  viewport.zoomTo({{50, 50}, {1, 10}});
  EXPECT_EQ(viewport.xScale({}).range.high, 100);
}

TEST(ResultSummary, StatesTheThresholdThatCoreFinds) {
  const auto run = makeSyntheticRun({});
  EXPECT_EQ(summarizeResults(makeViewInput(run)).headline,
            "DGEMM: offload from n = " + format_threshold(*compute_threshold(run, 1)) +
                " if data is reused 8 times");
  EXPECT_THAT(summarizeResults(makeViewInput(run)).origin, Says("Recorded on 2020-02-03"));
  EXPECT_THAT(summarizeResults(makeViewInput(makeSyntheticRun(parsePlan(R"({"sizes": "1..16"})"))))
                  .headline,
              Says("stay on the CPU"));
  EXPECT_THAT(
      summarizeResults(makeViewInput(makeSyntheticRun(parsePlan(R"({"sizes": "512..1024"})"))))
          .headline,
      Says("offload from n = 512 or less"));
}

TEST(Geometry, ScatteringKeepsOneDotInEachCell) {
  std::vector<Vertex> vertices;
  for (const double x : {2.0, 900.0, 9.0, 11.0, 1000.0, 99.0, 1.0, 2000.0})
    vertices.push_back({x, 1});
  vertices.push_back({2, 9});
  std::vector<double> kept;
  const Scale decades{{1, 1000}, true};
  for (const Vertex& dot : decimateMarkers(Vertices(vertices), decades, {{0, 10}}, 3, 2, false))
    kept.push_back(std::round(decades.fromUnit(dot.x)));
  EXPECT_EQ(kept, (std::vector<double>{2, 900, 11, 2}));
}

TEST(Views, TheSizeAxisEndsWhereAFinishedRunDid) {
  const auto measured = makeSyntheticRun({.sizes = {1, 256}});
  RunHeader header = measured.header();
  header.plan.sizes.high = 65536;
  breakeven::Run run(header);
  for (const Event& event : measured.events()) {
    if (!std::holds_alternative<RunEnd>(event)) run.add(event);
  }
  EXPECT_EQ(buildFigure(findView("time"), makeViewInput(run)).x.data.high, 65536);
  run.add(RunEnd{});
  EXPECT_EQ(buildFigure(findView("time"), makeViewInput(run)).x.data.high, 256);
}

TEST(Views, ShadeFromTheThresholdToTheTop) {
  const auto run = makeSyntheticRun({});
  const Figure page = buildFigure(findView("speedup"), makeViewInput(run));
  ASSERT_EQ(page.panels[0].patches.size(), 1U);
  EXPECT_EQ(page.panels[0].patches[0].x,
            (Range{static_cast<double>(compute_threshold(run, 1)->size), 2048}));
  EXPECT_EQ(page.panels[0].markers.size(), 2U);
}

TEST(Views, GiveEverySeriesItsOwnDashes) {
  const ViewInput viewInput = makeViewInput(makeSyntheticRun(parsePlan(richPlan)));
  std::set<std::vector<double>> dashes;
  for (const DisplaySeries& displaySeries : listDisplaySeries(viewInput.focus))
    dashes.insert(dashesOf(displaySeries.pen));
  EXPECT_EQ(dashes.size(), 6U);
}

std::vector<std::string> legendOf(const Figure& page) {
  std::vector<std::string> names;
  names.reserve(page.legend.size());
  for (const LegendEntry& entry : page.legend) names.push_back(entry.name);
  return names;
}

TEST(Overlays, ASeriesLooksAndHidesAlikeInEveryRunAndEachRunHasItsMark) {
  ViewInput viewInput = makeViewInput(open_run(BREAKEVEN_TEST_DATA "/gpu-blob-dgemm.csv"));
  viewInput.name = "theirs";
  viewInput.baselines = {
      {"ours",
       makeSnapshot(makeSyntheticRun(parsePlan(R"({"modes": ["always", "resident"]})")), true)},
      {"older", makeSnapshot(makeSyntheticRun({}), true)}};
  const Figure page = buildFigure(findView("speedup"), viewInput);
  EXPECT_EQ(page.title, "DGEMM: theirs against ours and older");
  EXPECT_THAT(legendOf(page), ElementsAre("GPU once, pinned, reuse 8", "GPU always, pinned",
                                          "GPU resident, reuse 8", "theirs, GPU-BLOB", Says("ours"),
                                          Says("older"), "GPU once wins on theirs"));
  EXPECT_THAT(page.caption, Says("theirs: Measured by GPU-BLOB"));
  std::set<std::size_t> marks;
  const LegendEntry& always = page.legend[1];
  for (const Curve& curve : page.panels[0].curves) {
    if (curve.key != always.key) continue;
    EXPECT_EQ(std::pair(curve.pen.color, curve.pen.dash),
              std::pair(always.pen.color, always.pen.dash));
    marks.insert(curve.pen.mark);
  }
  EXPECT_THAT(marks, ElementsAre(0, 1, 2));
  EXPECT_EQ(page.panels[0].markers.at(1).x, viewInput.baselines[1].run->trace(1).threshold->size);
  EXPECT_THAT(summarizeResults(viewInput).detail, Says("On older: offload from n = "));

  viewInput.hidden = {always.key};
  EXPECT_EQ(buildFigure(findView("speedup"), viewInput).panels[0].curves.size(),
            page.panels[0].curves.size() - 3);
  viewInput.hidden = {page.legend[4].key, page.legend[5].key};
  EXPECT_EQ(curvesOfWeight(buildFigure(findView("time"), viewInput), Emphasis::baseline), 0U);
  EXPECT_THAT(buildFigure(findView("time"), viewInput).subtitle, Says("one sample at each size"));
}

TEST(Views, MarkNoisyAndFailedPoints) {
  breakeven::Run run = makeSyntheticRun({});
  run.add(Measurement{
      7,
      0,
      1,
      {{0, {1e-6, 1e-6, 1e-6, 1e-6, 1e-6}, VerificationStatus::failed, "element 3 is NaN"}}});
  run.add(Measurement{9, 0, 1, {{0, {1e-6, 2e-6, 3e-6, 4e-6, 5e-6}, VerificationStatus::passed}}});
  const Figure page = buildFigure(findView("time"), makeViewInput(run));
  EXPECT_EQ(page.panels[0].curves[0].vertices[6].flag, PointFlag::failed);
  EXPECT_EQ(page.panels[0].curves[0].vertices[8].flag, PointFlag::noisy);
  EXPECT_THAT(page.panels[0].curves[0].read(6).detail, Says("element 3 is NaN"));
  EXPECT_EQ(page.legend.back().form, Form::failed);
  EXPECT_THAT(summarizeResults(makeViewInput(run)).detail, Says("failed their check: 1"));
}

TEST(Views, SplitSharesAddUpToTheWhole) {
  const Figure page =
      buildFigure(findView("split"), makeViewInput(makeSyntheticRun(parsePlan(richPlan))));
  ASSERT_EQ(page.panels.size(), 4U);
  for (const Vertex& vertex : page.panels[0].curves.back().vertices)
    EXPECT_NEAR(vertex.high, 100, 1e-9);
}

TEST(Views, TheFrontierFollowsEachReusesThreshold) {
  const auto run = makeSyntheticRun(parsePlan(R"({"modes": "once", "reuse": [1, 8, 64]})"));
  const Polyline frontier =
      buildFigure(findView("reuse"), makeViewInput(run)).panels.at(0).frontier.at(0);
  ASSERT_EQ(frontier.size(), 6U);
  for (SeriesId row = 0; row < 3; ++row)
    EXPECT_EQ(frontier[2 * row].x, compute_threshold(run, row + 1)->size);
  EXPECT_GT(frontier.front().x, frontier.back().x);
}

TEST(PeakRates, RecoverTheMachinesRatesWhateverTheReuse) {
  const RunSnapshotPtr run =
      makeSnapshot(makeSyntheticRun(parsePlan(R"({"modes": "once", "reuse": 64})"), 0), true);
  const PeakRates ceilings = highest(run->trace(0).ceilings, run->trace(1).ceilings);
  EXPECT_NEAR(ceilings.cpu.flops / madeUpCpuFlops, 1, 0.02);
  EXPECT_NEAR(ceilings.gpu.flops / madeUpGpuFlops, 1, 0.02);
  EXPECT_NEAR(ceilings.link / madeUpLinkBytes, 1, 0.02);
  const Point failed{.seconds = 1, .check = VerificationStatus::failed, .work = {1e15, 1}};
  EXPECT_EQ(compute_peak_rates(run->series(0), failed).cpu.flops, 0);
}

TEST(PlanEstimate, CountsTheLargestOperandsAndLearnsFromRates) {
  const PlanEstimate estimate = estimate_plan({}, 1, false, {});
  EXPECT_EQ(estimate.series, 3);
  EXPECT_EQ(estimate.bytes, 3.0 * 2048 * 2048 * 8);
  const Plan cpuOnly{.gpu = false};
  EXPECT_LT(estimate_plan(cpuOnly, 1, false, {.cpu = {1e12, 1e11}}).seconds,
            estimate_plan(cpuOnly, 1, false, {}).seconds / 5);
  EXPECT_GT(estimate_plan(parsePlan(R"({"step": 1})"), 1, false, {}).seconds,
            100 * estimate.seconds);
}

TEST(RunSnapshot, AnalysesOnlyTheProblemsThatChanged) {
  breakeven::Run run = makeSyntheticRun(parsePlan(richPlan));
  const RunSnapshotPtr before = makeSnapshot(run, false);
  run.add(Measurement{7, 0, 1, {{0, {1e-6}}}});
  const RunSnapshotPtr after = makeSnapshot(run, false, before.get());
  EXPECT_EQ(after->pointCount(), before->pointCount() + 1);
  EXPECT_EQ(after->traces.back(), before->traces.back());
}

}  // namespace
}  // namespace breakeven::test
