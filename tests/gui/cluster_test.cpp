#include <QCheckBox>

#include "core/planning/comm_plan.hpp"
#include "gui/panels/plan_panel.hpp"
#include "gui/runs/mpi_launcher.hpp"
#include "gui/views/survey_views.hpp"
#include "tests/gui/matchers.hpp"
#include "tests/support/synthetic_survey.hpp"

namespace breakeven::test {
namespace {

bool hasMpi() {
  return shell(
             "command -v mpirun && test -e $(dirname $(command -v "
             "breakeven))/../lib/breakeven/libbreakeven-mpi.so")
             .status == 0;
}

void chooseComm(GuiFixture& fixture, const QString& sizes) {
  fixture.window.planPanel().liveBox().setChecked(false);
  pick(fixture.window, "Benchmark", "MPI communication");
  type(fixture.window, "Ints", sizes);
}

TEST(Ranks, AreLaunchedAsChosenAndPlotted) {
  if (!hasMpi()) GTEST_SKIP() << "there is no MPI";
  GuiFixture fixture;
  fixture.window.planPanel().setPlan(parsePlan(R"({"workload": "haloexchange", "passes": 0})"));
  chooseComm(fixture, "2..8");
  type(fixture.window, "Ranks values", "3");
  type(fixture.window, "Threads of each rank values", "2");
  click(fixture.window, "Run");
  fixture.settle();
  ASSERT_TRUE(fixture.run() && fixture.run()->complete());
  EXPECT_EQ(get_comm_benchmark(fixture.run()->series(2)),
            (CommBenchmark{CommPattern::haloexchange, CommStyle::multiple, {0, 1}, 3, 2}));
  for (const char* view : {"throughput", "time"}) {
    fixture.showView(view);
    ASSERT_EQ(curvesOfWeight(fixture.chart().page(), Emphasis::full), 3);
    EXPECT_EQ(fixture.chart().page().panels[0].curves.back().vertices.size(), 3);
  }
  EXPECT_THAT(fixture.chart().page().title, Says("GB/s"));
}

TEST(Ranks, StopWithTheirPointsKeptAndGoOn) {
  if (!hasMpi()) GTEST_SKIP() << "there is no MPI";
  GuiFixture fixture;
  fixture.window.planPanel().setPlan(
      parsePlan(R"({"workload": "allreduce", "sizes": "1..64", "passes": 1000})"));
  const auto samples = [&fixture] {
    return fixture.run() ? fixture.run()->trace(0).samples.size() : 0;
  };
  std::size_t before = 0;
  for (const char* button : {"Run", "Resume"}) {
    click(fixture.window, button);
    waitUntil([&] { return fixture.bench.idle() || samples() > before; });
    click(fixture.window, "Stop");
    fixture.settle();
    ASSERT_TRUE(fixture.run());
    EXPECT_EQ(fixture.run()->end.value().outcome, Outcome::interrupted);
    EXPECT_LT(std::exchange(before, samples()), samples());
  }
}

TEST(Ranks, ThatAreTooFewAreRefusedInTheForm) {
  GuiFixture fixture;
  chooseComm(fixture, "1");
  type(fixture.window, "Pair", "0,2");
  EXPECT_THAT(fixture.label("cost"), Says("has only 2 ranks"));
  type(fixture.window, "Ranks values", "3");
  EXPECT_THAT(fixture.label("cost"), Says("3 series"));
  pick(fixture.window, "Benchmark", "CPU against GPU");
  EXPECT_EQ(fixture.window.planPanel().plan(), Plan{});
}

TEST(Ranks, AreStartedByTheConfiguredLauncher) {
  const Plan plan = parsePlan(R"({"workload": "barrier", "threads": 4, "set": {"ranks": 8}})");
  const auto command = [&](const QString& launcher, int cores) {
    return ranksCommand({launcher}, plan, {.usable_cores = cores}).join(u' ');
  };
  EXPECT_THAT(command("", 64), Says("_mapping_policy=slot:PE=4"));
  // The only flag that every mpirun accepts.
  EXPECT_THAT(command("", 4).toStdString(),
              testing::MatchesRegex("env( [A-Za-z_]+=[^ ]+)+ mpirun -np 8 [^ ]+ comm --stream"));
  EXPECT_THAT(command("", 4), Says("oversubscribe"));
  EXPECT_THROW(command("", 1), InputError);
  EXPECT_EQ(command("ssh login srun -N 2", 1),
            "ssh login srun -N 2 -n 8 -c 4 breakeven comm --stream");
  EXPECT_THAT(command("ssh node", 1),
              testing::AllOf(Says("ssh node env "), Says(" mpirun -np 8 breakeven comm")));
}

TEST(Styles, AreMarkedWhereOneOvertakesAnother) {
  const Plan plan = parsePlan(
      R"({"workload": "pingpong", "threads": 4, "set": {"style": "masteronly,multiple"}})");
  auto run = breakeven::Run({.plan = plan, .series = comm_series(plan, 1)});
  for (int pass = 0; pass < 6; ++pass) {
    for (std::int64_t size = 1; size <= 2048; size *= 2) {
      const std::vector<double> slope(5, 1e-6 * static_cast<double>(size));
      run.add(Measurement{size, pass, 1, {{0, slope}, {1, std::vector(5, 90e-6)}}});
    }
  }
  ViewInput viewInput = makeViewInput(run);
  for (const char* view : {"throughput", "time"}) {
    const std::vector<ThresholdMarker> markers =
        buildFigure(findView(view), viewInput).panels.at(0).markers;
    ASSERT_EQ(markers.size(), 1);
    EXPECT_EQ(markers[0].x, 93);
    EXPECT_EQ(markers[0].label, "1.45 KiB: overtakes masteronly");
  }
  EXPECT_THAT(summarizeResults(viewInput).detail,
              Says("Multiple overtakes masteronly at 1.45 KiB"));
  EXPECT_FALSE(isOffered(findView("roofline"), viewInput));
  viewInput.hidden = {"masteronly"};
  EXPECT_TRUE(buildFigure(views().front(), viewInput).panels.at(0).markers.empty());
}

TEST(Surveys, OpenOnTheirSpreadAndLeadToTheSlowMember) {
  const SyntheticCluster cluster{.nodes = 40,
                                 .slowdown = [](const DeviceLocation& member, std::int64_t) {
                                   return member.rank == 7 && member.gpu.empty() ? 1.5 : 1;
                                 }};
  GuiFixture fixture;
  fixture.open(cluster.survey());
  const Figure& page = fixture.chart().page();
  ASSERT_EQ(page.panels.size(), 3);
  EXPECT_EQ(page.panels[0].curves.at(0).vertices.size(), 39);
  EXPECT_EQ(page.panels[0].markers.at(0).label, "n0007");
  EXPECT_TRUE(page.panels[1].markers.empty());

  const ViewInput viewInput = fixture.window.stage().viewState().viewInput;
  EXPECT_THAT(surveyAnswer(viewInput).headline, Says("1 of 40 ranks and none of 40 cards"));
  const Table members = membersTable(viewInput);
  EXPECT_EQ(members.rows, 120);
  EXPECT_EQ(members.columns.front().text(0), "n0007");
  EXPECT_EQ(get_device_location(members.opens(0).problem()).rank, 7);

  fixture.open(makeSyntheticRun({}), "other.jsonl");
  EXPECT_EQ(&fixture.window.stage().view(), &views().front());
}

}  // namespace
}  // namespace breakeven::test
