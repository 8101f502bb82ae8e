// Time spent on the GUI thread with 100,000 points loaded.

#include <QTableView>
#include <QTimer>

#include <format>

#include "core/analysis/statistics.hpp"
#include "core/util/units.hpp"
#include "gui/exports/figure_export.hpp"
#include "gui/panels/plan_panel.hpp"
#include "tests/bench/gui/benchmarks.hpp"
#include "tests/gui/support/gui_fixture.hpp"
#include "tests/gui/support/synthetic_run.hpp"

namespace breakeven::bench {
namespace {

/// One run with all points in one chart, and a suite with the points divided among many charts.
std::vector<std::pair<std::string, Run>> largeRuns() {
  return {{"One chart", test::makeSyntheticRun(test::parsePlan(R"({"sizes": "1..25000", "step": 1,
                  "modes": ["once", "always", "resident"]})"),
                                               0.1)},
          {"Suite",
           test::makeSyntheticRun(test::parsePlan(R"({"sizes": "1..2240", "step": 1, "shape": "all",
                  "workload": ["gemm", "gemv"], "precision": ["fp32", "fp64"]})"),
                                  0.1)}};
}

/// The longest time for which the event loop is blocked while `steps` run in sequence.
double longestHold(test::GuiFixture& fixture, const std::vector<std::function<void()>>& steps) {
  double longest = 0;
  double last = clockSeconds();
  QTimer heartbeat;
  QObject::connect(&heartbeat, &QTimer::timeout, [&] {
    longest = std::max(longest, clockSeconds() - last);
    last = clockSeconds();
  });
  heartbeat.setTimerType(Qt::PreciseTimer);
  heartbeat.start(2);
  for (const auto& step : steps) {
    step();
    test::waitUntil([&] { return fixture.bench.idle(); });
    const double rested = clockSeconds() + 0.2;
    test::waitUntil([&] { return last > rested; });
  }
  return longest;
}

void scoreHold(const std::string& what, test::GuiFixture& fixture,
               const std::vector<std::function<void()>>& steps) {
  const double longest = longestHold(fixture, steps);
  score(what, format_seconds(longest), "", "50 ms", longest < 0.05);
}

/// The duration of each background export, and the longest time that the event loop is blocked
/// during it.
void scoreExports(const std::string& name, test::GuiFixture& fixture) {
  const gui::ViewState viewState = fixture.window.stage().viewState();
  const gui::PageFormat paper = gui::findPaper("column");
  const auto addPath = [&](const char* file) {
    return QString::fromStdString(fixture.directory / file);
  };
  const gui::ProgressCallback goOn = [](double) { return true; };
  const std::vector<std::pair<std::string, std::function<void()>>> exports{
      {"a PNG", [&] { exportView(viewState, paper, addPath("chart.png")); }},
      {"an SVG", [&] { exportView(viewState, paper, addPath("chart.svg")); }},
      {"a PDF", [&] { exportView(viewState, paper, addPath("chart.pdf")); }},
      {"all charts", [&] { exportAllCharts(viewState, paper, addPath("charts"), "png", goOn); }},
      {"the report", [&] { exportReport(viewState.viewInput, addPath("report.pdf"), goOn); }}};
  for (const auto& entry : exports) {
    double seconds = 0;
    const double longest = longestHold(fixture, {[&] {
                                         fixture.bench.runInBackground([&]() -> gui::Callback {
                                           seconds = secondsOf(entry.second);
                                           return [] {};
                                         });
                                       }});
    score(name + ": exporting " + entry.first, format_seconds(longest),
          "The export: " + format_seconds(seconds), "50 ms", longest < 0.05);
  }
  scoreHold(name + ": copying the picture", fixture, {[&] { fixture.press("Ctrl+Shift+C"); }});
}

}  // namespace

void redrawing() {
  for (const auto& [name, run] : largeRuns()) {
    test::GuiFixture fixture;
    fixture.open(run);

    gui::ResultsPanel& stage = fixture.window.stage();
    std::vector<double> slowest{0};
    std::string_view slowestView;
    for (const gui::View& view : gui::views()) {
      fixture.showView(std::string(view.name));
      fixture.settle();
      auto& shown = test::named<QWidget>(stage, view.chart != nullptr ? "Chart" : "Table");
      std::vector<double> seconds(21);
      // As when new points arrive: the view is rebuilt, laid out and repainted.
      for (double& time : seconds) {
        time = secondsOf([&] {
          stage.setFocused(stage.viewState().viewInput.focus);
          shown.repaint();
        });
      }
      if (median(seconds) < median(slowest)) continue;
      slowest = seconds;
      slowestView = view.name;
    }
    scoreTimes(std::format("{} of {} points: `{}`", name, fixture.run()->pointCount(), slowestView),
               slowest, 0.016);
  }
}

void eventLoop() {
  for (const auto& entry : largeRuns()) {
    test::GuiFixture fixture;
    const std::string name = entry.first;
    const auto path =
        QString::fromStdString(fixture.directory.write("large.jsonl", serialize_run(entry.second)));
    scoreHold(name + ": opening the file", fixture, {[&] { fixture.window.open({path}); }});
    std::vector<std::function<void()>> steps;
    for (const gui::View& view : gui::views()) {
      steps.emplace_back([&] { fixture.window.stage().setView(view); });
    }
    scoreHold(name + ": going through the views", fixture, steps);
    fixture.showView("points");
    scoreHold(
        name + ": sorting the points", fixture, {[&] {
          test::named<QTableView>(fixture.window, "Table").sortByColumn(3, Qt::DescendingOrder);
        }});
    fixture.showView("throughput");
    scoreExports(name, fixture);
    scoreHold(name + ": saving and closing it", fixture,
              {[&] { fixture.bench.save(path); }, [&] { fixture.command("Close Run").trigger(); }});
  }
  test::GuiFixture fixture(
      {.plan = test::parsePlan(R"({"workload": ["gemm", "gemv"], "shape": "all",
      "precision": ["fp32", "fp64"], "sizes": "1..256"})"),
       .view = "overview"});
  scoreHold("A live suite in the overview", fixture, {[&] { fixture.window.planPanel().run(); }});
  fixture.showView("throughput");
  scoreHold("Changing the theme", fixture, {[&] { fixture.window.setDark(true); }});
  scoreHold(
      "Entering and leaving presenter mode", fixture,
      {[&] { fixture.window.setPresenting(true); }, [&] { fixture.window.setPresenting(false); }});
}

}  // namespace breakeven::bench
