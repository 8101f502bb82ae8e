// Runs that outlast the window: resuming, comparing, and other programs' files.

#include <sys/resource.h>

#include <QDialog>
#include <QScopeGuard>
#include <csignal>
#include <format>

#include "core/io/export_formats.hpp"
#include "core/io/run_loader.hpp"
#include "gui/exports/encoders.hpp"
#include "gui/runs/recovery_marker.hpp"
#include "tests/gui/matchers.hpp"
#include "tests/gui/support/polling.hpp"
#include "tests/support/hardware_runs.hpp"

namespace breakeven::test {
namespace {

const std::string fortySizes = R"({"sizes": "1..40", "step": 1, "threads": 1, "no-gpu": true})";

/// The text of a run whose writer died in the middle of a line.
std::string cutShort(const breakeven::Run& run) {
  const std::string text = serialize_run(run);
  return text.substr(0, text.find('\n', text.size() / 2) + 9);
}

void acceptOffer(GuiFixture& fixture) {
  fixture.window.offerToResume();
  ASSERT_THAT(fixture.label("offerText"), Says("was cut off"));
  click(fixture.window, "Resume it");
}

class CutOffBy : public testing::TestWithParam<int> {};

TEST_P(CutOffBy, TheNextStartOffersToMeasureTheRest) {
  const TemporaryDirectory home;
  const std::string directory = home / "breakeven/runs";
  Process first(std::format("XDG_DATA_HOME={0} XDG_CONFIG_HOME={0} exec breakeven-gui --run {1}",
                            home / "", home.write("plan.json", endlessPlan)));
  std::string file;
  pollUntil([&] {
    file = onlyRunIn(QString::fromStdString(directory));
    return read_text(file).find("]}\n{\"event\":\"visit\"") != std::string::npos;
  });
  EXPECT_FALSE(findLatestAbortedRun(directory)) << "it is still being measured";
  first.signal(GetParam());
  const bool clean = GetParam() != SIGKILL;
  EXPECT_EQ(first.wait().status, clean ? 130 : -SIGKILL);
  EXPECT_EQ(read_run(file).end().has_value(), clean);
  EXPECT_EQ(std::filesystem::exists(home / "breakeven/window.conf"), clean);

  const std::size_t kept = pointsIn(file);
  {
    GuiFixture fixture({}, directory);
    acceptOffer(fixture);
    waitUntil([&] { return fixture.run() && fixture.run()->pointCount() > kept; });
    click(fixture.window, "Stop");
    fixture.settle();
    EXPECT_EQ(pointsIn(file), fixture.run()->pointCount());
  }
  EXPECT_FALSE(findLatestAbortedRun(directory)) << "the user stopped it";
}

INSTANTIATE_TEST_SUITE_P(Signal, CutOffBy, testing::Values(SIGKILL, SIGTERM, SIGINT));

TEST(Resume, AFullDiskIsReportedAndTheResultsStayOnScreen) {
  const TemporaryDirectory directory;
  {
    GuiFixture fixture({.plan = parsePlan(fortySizes)}, directory / "");
    rlimit originalLimit{};
    getrlimit(RLIMIT_FSIZE, &originalLimit);
    const auto restore = qScopeGuard([&] { setrlimit(RLIMIT_FSIZE, &originalLimit); });
    const rlimit full{4000, originalLimit.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full);
    click(fixture.window, "Run");
    fixture.settle();
    EXPECT_THAT(fixture.label("noticeText"), Says("not being kept on disk"));
    EXPECT_EQ(fixture.run()->pointCount(), 40U);
  }
  GuiFixture fixture({}, directory / "");
  const std::string file = onlyRunIn(fixture.bench.autosaveDirectory());
  EXPECT_LT(pointsIn(file), 40U);
  acceptOffer(fixture);
  fixture.settle();
  EXPECT_EQ(pointsIn(file), 40U);
}

TEST(Resume, ADismissedOfferIsNotMadeAgainAndTheRunStays) {
  GuiFixture fixture;
  const std::string file =
      fixture.directory.write("autosave/a.jsonl", cutShort(makeSyntheticRun({})));
  markUnfinished(file, true);
  fixture.window.offerToResume();
  click(fixture.window, "Dismiss");
  fixture.window.offerToResume();
  EXPECT_EQ(fixture.label("offerText"), "");
  EXPECT_GT(pointsIn(file), 0U);
}

TEST(Resume, AnOpenedFileGetsOnlyWhatItLacks) {
  const std::string cut = cutShort(measured(parsePlan(fortySizes)));
  GuiFixture fixture;
  const std::string file = fixture.directory.write("cut.jsonl", cut);
  fixture.window.open({QString::fromStdString(file)});
  fixture.settle();
  EXPECT_EQ(read_text(file), cut);
  click(fixture.window, "Resume");
  fixture.settle();
  EXPECT_TRUE(fixture.run()->complete());
  EXPECT_EQ(pointsIn(file), 40U);
  const std::string before = cut.substr(0, cut.rfind('\n'));
  EXPECT_TRUE(read_text(file).starts_with(before));
  EXPECT_EQ(read_run(file).measurements(0).at(parse_run(cut).measurement(0).size).size(),
            parse_run(cut).measurements(0).at(parse_run(cut).measurement(0).size).size());
}

TEST(Resume, AnotherMachinesFileIsRefusedAndLeftAlone) {
  GuiFixture fixture;
  const std::string cut = cutShort(makeSyntheticRun({}));
  fixture.window.open({QString::fromStdString(fixture.directory.write("cut.jsonl", cut))});
  fixture.settle();
  click(fixture.window, "Resume");
  fixture.settle();
  EXPECT_THAT(fixture.label("noticeText"), Says("another machine"));
  EXPECT_THAT(fixture.label("origin"), Says("not measured now"));
  EXPECT_EQ(read_text(fixture.directory / "cut.jsonl"), cut);
}

/// The same run on a machine with another CPU, that takes four times as long.
breakeven::Run withSlowerCpu(const breakeven::Run& run) {
  RunHeader header = run.header();
  header.taken.machine.cpu.name = "Slower CPU";
  breakeven::Run slower(header);
  for (Event event : run.events()) {
    if (auto* measurement = std::get_if<Measurement>(&event)) {
      for (double& sample : measurement->readings.front().samples) sample *= 4;
    }
    slower.add(event);
  }
  return slower;
}

std::string tableOnShow(GuiFixture& fixture) {
  fixture.settle();
  const ViewState viewState = fixture.window.stage().viewState();
  return encodeCsv(viewState.view->table(viewState.viewInput)).toStdString();
}

TEST(Compare, SaysWhatIsSlowerWhatMovedAndWhatDiffers) {
  GuiFixture fixture;
  fixture.open(makeSyntheticRun({}), "old.jsonl");
  fixture.showView("compare");
  EXPECT_THAT(fixture.label("detail"), Says("second run"));
  fixture.open(withSlowerCpu(makeSyntheticRun({})), "new.jsonl");
  const std::string table = tableOnShow(fixture);
  EXPECT_EQ(fixture.label("headline"),
            "new against old: 2 series inconclusive, 1 slower; 2 thresholds moved");
  for (const char* words : {"slower: 4.00x the time", "inconclusive: 1.00x the time", "MOVED from",
                            "Made-up CPU, then Slower CPU"}) {
    EXPECT_THAT(table, Says(words));
  }
  const ProcessResult exported = shell("cd " + fixture.directory / "" +
                                       " && breakeven-gui old.jsonl new.jsonl --view compare "
                                       "--export compared.csv");
  EXPECT_EQ(read_text(fixture.directory / "compared.csv"), table) << exported.err;
}

TEST(GpuBlob, ACpuDirectoryAndAGpuDirectoryAreOneRunThatStaysLabelled) {
  GuiFixture fixture;
  const std::string file = BREAKEVEN_TEST_DATA "/gpu-blob-dgemm.csv";
  ASSERT_EQ(shell(std::format("cd {0} && mkdir -p jobs/cpu jobs/gpu && grep -v ^gpu {1} "
                              ">jobs/cpu/a.csv && grep -v ^cpu {1} >jobs/gpu/a.csv",
                              fixture.directory / "", file))
                .status,
            0);
  const std::size_t points = makeSnapshot(open_run(file), true)->pointCount();
  fixture.drop({fixture.directory / "jobs/cpu", fixture.directory / "jobs/gpu"});
  EXPECT_EQ(fixture.bench.runList().runs().size(), 1U);
  EXPECT_EQ(fixture.run()->pointCount(), points);
  withDialogs([&] { fixture.command("Open Folder…").trigger(); },
              {choosing(fixture.directory / "jobs")});
  fixture.settle();
  EXPECT_EQ(fixture.bench.runList().runs().size(), 2U);
  EXPECT_EQ(fixture.run()->pointCount(), points);

  fixture.drop({file, fixture.directory / "jobs/cpu"});
  EXPECT_EQ(fixture.bench.runList().shown()->name, "cpu");
  fixture.drop({file, fixture.directory.write("later.jsonl", serialize_run(makeSyntheticRun({})))});
  EXPECT_EQ(fixture.bench.runList().shown()->name, "later");

  EXPECT_THAT(fixture.chart().page().legend,
              testing::Contains(testing::Field(&LegendEntry::name, Says("GPU-BLOB"))));
  fixture.showView("compare");
  EXPECT_THAT(tableOnShow(fixture), Says("It uploads the result too"));
  EXPECT_THAT(fixture.label("detail"), Says("Measured by GPU-BLOB"));
}

TEST(GpuBlob, TheWindowWritesEachFormatAndReplacesNoDirectory) {
  GuiFixture fixture;
  const breakeven::Run run = makeSyntheticRun({});
  fixture.open(run);
  const auto write = [&](const char* command, const std::string& path) {
    withDialogs(
        [&] {
          fixture.command(command).trigger();
          fixture.settle();
        },
        {choosing(path)});
  };
  write("csv…", fixture.directory / "all.csv");
  EXPECT_EQ(read_text(fixture.directory / "all.csv"),
            export_formats().front().make(run).files.at(""));
  for (const char* made : {"gpu-blob", "gpu-blob-2"}) {
    write("gpu-blob…", fixture.directory / "");
    EXPECT_EQ(makeSnapshot(open_run(fixture.directory / made), true)->pointCount(),
              fixture.run()->pointCount());
  }
}

TEST(GpuStateFlags, AThrottledOrSharedPointSaysSoInTheTableAndUnderThePointer) {
  const breakeven::Run baselineRun = makeSyntheticRun({});
  breakeven::Run run(baselineRun.header());
  for (Event event : baselineRun.events()) {
    if (auto* measurement = std::get_if<Measurement>(&event))
      measurement->readings.back().gpu_state = GpuState{.throttled = true, .shared = true};
    run.add(event);
  }
  const ViewInput viewInput = makeViewInput(run);
  EXPECT_THAT(encodeCsv(pointsTable(viewInput)), Says("card throttled, card shared"));
  for (const char* view : {"throughput", "time", "speedup"}) {
    std::string details;
    const Figure page = buildFigure(findView(view), viewInput);
    for (const Curve& curve : page.panels.at(0).curves) {
      if (curve.read) details += curve.read(0).detail;
    }
    EXPECT_THAT(details, Says("card throttled, card shared")) << view;
  }
}

}  // namespace
}  // namespace breakeven::test
