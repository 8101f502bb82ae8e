
#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <QRegularExpression>

#include <format>

#include "core/io/offload_header.hpp"
#include "core/planning/calibration.hpp"
#include "core/planning/plan_expansion.hpp"
#include "core/report/format.hpp"
#include "gui/panels/plan_panel.hpp"
#include "gui/views/advice_state.hpp"
#include "tests/gui/matchers.hpp"

namespace breakeven::test {
namespace {

const AdviceQuery engineersCase{{3000, 200, 64}, 20};

breakeven::Run smallCalibration() {
  return makeSyntheticRun(
      parsePlan(R"({"shape": ["d,d,d", "d,d/16,d/64", "d,d/16,d/16"], "reuse": 16,
      "sizes": "64..4096", "modes": ["once", "always", "resident"],
      "host": ["pinned", "pageable"]})"));
}

void ask(GuiFixture& fixture, const QString& dims, const QString& calls) {
  fixture.press("Ctrl+Shift+A");
  fixture.settle();
  type(fixture.window, "Dimensions", dims);
  type(fixture.window, "Calls values", calls);
  fixture.settle();
}

TEST(AdvicePanel, SaysWhatTheCommandSaysAndPutsItIntoAProgram) {
  GuiFixture fixture;
  const auto run = smallCalibration();
  fixture.open(run);
  ask(fixture, "3000 x 200 x 64", "20");
  const ProcessResult command = shell("breakeven advise --dims 3000,200,64 --reuse 20 " +
                                      fixture.directory / "made-up.jsonl");
  EXPECT_THAT(fixture.label("headline"), Says("from pageable memory: offload, in mode once"));
  EXPECT_THAT(command.out, Says(fixture.label("headline")));
  EXPECT_THAT(command.out, Says(fixture.label("detail")));

  const CostModel model(run, "gemm", Precision::fp64);
  const OffloadAdvice advice = model.advise(engineersCase);
  const std::vector<Bar>& bars = fixture.chart().page().panels.at(0).bars;
  ASSERT_EQ(bars.size(), 4U);
  for (std::size_t row = 0; row < bars.size(); ++row) {
    EXPECT_EQ(bars[row].x.high, advice.expectations[row].seconds);
    EXPECT_EQ(bars[row].color == ColorRole::green, row == 0);
  }

  withDialogs(
      [&] {
        click(fixture.window, "Header…");
        fixture.settle();
      },
      {choosing(fixture.directory / "mine")});
  fixture.settle();
  for (const auto& [dims, offloads] : {std::pair{"3000,200,64", 1}, {"20,20,20", 0}}) {
    ask(fixture, dims, "20");
    click(fixture.window, "Copy call");
    EXPECT_THAT(fixture.label("code"), Says(QString("returns %1").arg(offloads)));
    fixture.directory.write("main.c",
                            std::format("#include \"mine.h\"\nint main(void) {{ return {}; }}",
                                        QGuiApplication::clipboard()->text().toStdString()));
    const ProcessResult program =
        shell("cd " + fixture.directory / "" + " && cc main.c && ./a.out");
    EXPECT_EQ(program.err, "");
    EXPECT_EQ(program.status, offloads);
  }
}

TEST(AdvicePanel, SaysWhenAQuestionLiesOutsideTheRunOrIsWrong) {
  GuiFixture fixture;
  fixture.open(makeSyntheticRun({}));
  ask(fixture, "256,256,256", "8");
  EXPECT_THAT(fixture.label("detail"), Says("no GPU series that starts from pageable memory. Cal"));
  EXPECT_FALSE(named<QAbstractButton>(fixture.window, "Header…").isEnabled());
  pick(fixture.window, "Host memory", "pinned");
  EXPECT_THAT(fixture.label("origin"), testing::Not(Says("Take care")));
  ask(fixture, "3000,200,64", "8");
  EXPECT_THAT(fixture.label("origin"), Says("Take care: these dimensions lie outside"));
  ask(fixture, "3000,200", "8");
  EXPECT_THAT(fixture.label("detail"), Says("gemm takes"));
  EXPECT_TRUE(named<QLineEdit>(fixture.window, "Dimensions").property("invalid").toBool());
  EXPECT_FALSE(named<QAbstractButton>(fixture.window, "Measure this case").isEnabled());
  EXPECT_TRUE(fixture.chart().page().panels.empty());
}

TEST(AdvicePanel, MeasuresTheCaseBesideThePredictionAndKeepsTheRunOnShow) {
  GuiFixture fixture;
  fixture.open(smallCalibration());
  const RunSnapshotPtr basis = fixture.run();
  ask(fixture, "70,64,66", "3");
  click(fixture.window, "Measure this case");
  fixture.settle();
  EXPECT_EQ(fixture.run(), basis);
  const RunSnapshotPtr trial = fixture.bench.runList().runs().front().snapshot;
  const Point& measured = trial->trace(0).points.at(0);
  EXPECT_EQ(measured.dims, (Dims{70, 64, 66}));
  const auto hasMeasuredBar = [&] {
    return std::ranges::any_of(fixture.chart().page().panels.at(0).bars,
                               [&](const Bar& bar) { return bar.x.high == measured.seconds; });
  };
  EXPECT_TRUE(hasMeasuredBar());
  EXPECT_THAT(fixture.label("origin"), Says("other hardware"));
  EXPECT_THAT(fixture.label("detail"),
              Says(fixture.bench.machine()->gpu ? "Measured now" : "Only the CPU"));
  ask(fixture, "70,64,66", "4");
  EXPECT_FALSE(hasMeasuredBar());
}

TEST(AdvicePanel, AMeasurementBearsTheAdviceOutOrContradictsIt) {
  const auto run = smallCalibration();
  AdviceState adviceState{AdviceInput{{"gemm"}, engineersCase},
                          std::make_shared<const CostModel>(run, "gemm", Precision::fp64)};
  adviceState.advice = adviceState.model->advise(engineersCase);
  Plan plan = trialPlan(*adviceState.asked, adviceState.advice);
  EXPECT_EQ(expand_series(plan, 4).size(), adviceState.advice->expectations.size());
  ViewInput viewInput = makeViewInput(run);
  for (const char* bearing : {"bears the advice out", "against the advice"}) {
    adviceState.trial = makeSnapshot(makeSyntheticRun(plan), false);
    viewInput.adviceState = std::make_shared<const AdviceState>(adviceState);
    EXPECT_THAT(adviceAnswer(viewInput).detail, Says(bearing));
    EXPECT_EQ(buildFigure(findView("advice"), viewInput).panels.at(0).bars.size(), 8U);
    plan.shapes = {"8,8,8"};
  }
}

TEST(AdvicePanel, CalibratesAnyRoutineThatItOffers) {
  for (const Workload* workload : workloads()) {
    if (workload->cpu_impls.empty() || workload->gpu_impls.empty()) continue;
    for (const Precision precision : workload->precisions) {
      const Problem routine{std::string(workload->name), precision};
      const AdviceInput asked{routine, {Shape(workload->shapes.front().formula).dims(64)}};
      for (const Plan& plan : {calibrationFor(routine), trialPlan(asked, {})}) {
        EXPECT_TRUE(std::ranges::any_of(expand_series(plan, 1), [&](const Series& series) {
          return series.on_gpu() && series.problem.workload == routine.workload &&
                 series.problem.precision == precision;
        })) << format_routine(routine);
      }
    }
  }
  GuiFixture fixture;
  ask(fixture, "9,9,9", "1");
  fixture.waitForNewRun([&] { click(fixture.window, "Calibrate"); });
  EXPECT_EQ(fixture.run()->header->plan, calibration_plan());
  EXPECT_THAT(fixture.label("detail"), Says("when the run ends"));
}

TEST(AdvicePanel, AnswersFromARecordingWithNoRunOpen) {
  GuiFixture fixture;
  ask(fixture, "3000,200,64", "20");
  EXPECT_THAT(fixture.label("headline"), Says("no prediction yet"));
  click(fixture.window, "Recording");
  fixture.settle();
  EXPECT_THAT(fixture.label("headline"), Says("offload, in mode once"));
  EXPECT_THAT(fixture.label("origin"), Says("not measured now"));
}

TEST(AdvicePanel, TheCallCompilesForARoutineOfAnyName) {
  const TemporaryDirectory directory;
  for (const char* name : {"precisions", "svd3", "batched"}) {
    const auto run = readRunFile(findRecording(name));
    const Problem& routine = run.header().series.back().problem;
    const AdviceQuery question{routine.shape.dims(200), 64, HostMemoryKind::pinned};
    directory.write("main.c",
                    std::format("{}int main(void) {{ return 7 + {}; }}",
                                export_header(run).files.at(""), header_call(routine, question)));
    const ProcessResult program = shell("cd " + directory / "" + " && cc main.c && ./a.out");
    EXPECT_EQ(
        program.status,
        7 + CostModel(run, routine.workload, routine.precision).advise(question).should_offload())
        << program.err;
  }
}

TEST(AdvicePanel, ExportsWithNoDisplay) {
  const TemporaryDirectory directory;
  const std::string run = directory.write("run.jsonl", serialize_run(smallCalibration()));
  const std::string line = "breakeven-gui " + run + " --export " + directory / "a.svg" + " --dims ";
  EXPECT_THAT(shell(line + "9,9").err, Says("gemm takes"));
  EXPECT_EQ(shell(line + "3000,200,64 --reuse 20").status, 0);
  EXPECT_THAT(read_text(directory / "a.svg"), Says("DGEMM 3000,200,64, reuse 20, from pageable"));
}

TEST(AdvicePanel, WithNoFileItPredictsFromTheBundledCalibration) {
  const TemporaryDirectory directory;
  const auto picture = [&](const std::string& flags) {
    const std::string line = "breakeven-gui --dims 900,900,40 --overwrite --export ";
    EXPECT_EQ(shell(line + directory / "a.svg" + flags).status, 0);
    return read_text(directory / "a.svg");
  };
  EXPECT_TRUE(picture("") == picture(" --recording calibration"));
  EXPECT_THAT(picture(" --problem SGEMM"), Says("SGEMM 900,900,40"));
}

#ifdef BREAKEVEN_FAKE_CUDA

TEST(AdvicePanel, MeasuresEveryModeOnAStandInForTheGpu) {
  const TemporaryDirectory directory;
  const std::string run = directory.write("run.jsonl", serialize_run(smallCalibration()));
  const ProcessResult finished =
      shell(std::format("ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD='{}' breakeven-gui {} "
                        "--dims 70,64,66 --reuse 3 --run --export {}",
                        BREAKEVEN_FAKE_CUDA, run, directory / "a.svg"));
  ASSERT_EQ(finished.status, 0) << finished.err;
  const QString svg = qt(read_text(directory / "a.svg"));
  EXPECT_EQ(svg.count(QRegularExpression(">[0-9.]+ .?s measured")), 4);
}

#endif

}  // namespace
}  // namespace breakeven::test
