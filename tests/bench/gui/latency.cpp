// Response latency of the GUI.

#include <QSlider>
#include <QTest>
#include <QTimer>

#include <format>
#include <iostream>

#include "gui/window/application.hpp"
#include "tests/bench/gui/benchmarks.hpp"
#include "tests/gui/support/gui_fixture.hpp"
#include "tests/support/hardware_runs.hpp"

namespace breakeven::bench {
namespace {

constexpr int trials = 9;

/// Clicks Run when the window is first painted. Prints the timestamps of that paint and of the
/// first points.
class RunOnFirstPaint : public QObject {
  bool eventFilter(QObject* watched, QEvent* event) override {
    auto* window = qobject_cast<gui::MainWindow*>(watched);
    if (window == nullptr || event->type() != QEvent::Paint || std::exchange(seen_, true))
      return false;
    QTimer::singleShot(0, [window] {
      const double painted = clockSeconds();
      test::click(*window, "Run");
      const gui::RunList& runList = window->bench().runList();
      test::waitUntil(
          [&] { return runList.shown() && runList.shown()->snapshot->pointCount() > 0; });
      window->repaint();
      std::cout << std::format("{:.6f} {:.6f}", painted, clockSeconds());
      std::fflush(stdout);
      std::_Exit(0);
    });
    return false;
  }

  bool seen_ = false;
};

double secondsToPoints(test::GuiFixture& fixture, const std::function<void()>& cause) {
  return secondsOf([&] {
    fixture.waitForNewRun(cause);
    fixture.chart().repaint();
  });
}

void letRun(int milliseconds) {
  QTimer timer;
  timer.setSingleShot(true);
  timer.start(milliseconds);
  test::waitUntil([&] { return !timer.isActive(); });
}

double secondsToStop(test::GuiFixture& fixture) {
  return secondsOf([&] {
    test::click(fixture.window, "Stop");
    fixture.settle();
  });
}

}  // namespace

int openAndReport() {
  BenchmarkRunner& runner = test::runner();
  int count = 0;
  QApplication::setStyle("Fusion");
  QApplication application(count, nullptr);
  RunOnFirstPaint watcher;
  application.installEventFilter(&watcher);
  return gui::launch(runner, {});
}

void startUp() {
  std::vector<double> toWindow;
  std::vector<double> toPoints;
  for (int trial = 0; trial < trials; ++trial) {
    const double start = clockSeconds();
    const auto clocks = split(test::shell("exec breakeven-gui-bench open-and-report").out, ' ');
    toWindow.push_back(std::stod(clocks.at(0)) - start);
    toPoints.push_back(std::stod(clocks.at(1)) - std::stod(clocks.at(0)));
  }
  scoreTimes("Process start to painted window", toWindow, 0.5);
  scoreTimes("Run at that very moment, to first points", toPoints, 0.3);
}

void firstPoints() {
  std::vector<double> afterRun;
  std::vector<double> afterMove;
  for (int trial = 0; trial < trials; ++trial) {
    test::GuiFixture fixture;
    const auto run = [&] { test::click(fixture.window, "Run"); };
    fixture.waitForNewRun(run);
    secondsToStop(fixture);
    afterRun.push_back(secondsToPoints(fixture, run));
    letRun(100 * trial);
    afterMove.push_back(secondsToPoints(fixture, [&] {
      QTest::keyClick(&test::named<QSlider>(fixture.window, "Reuse slider"), Qt::Key_Right);
    }));
  }

  scoreTimes("Run to first points", afterRun, 0.3);
  scoreTimes("A control moved in mid-run", afterMove, 0.3);
}

void stopping() {
  test::GuiFixture fixture({.plan = test::parsePlan(R"({"sizes": "256..2048", "step": 4})")});
  std::vector<double> seconds;
  for (int trial = 0; trial < trials; ++trial) {
    fixture.waitForNewRun([&] { test::click(fixture.window, "Run"); });
    letRun(130 * trial);
    seconds.push_back(secondsToStop(fixture));
  }
  scoreTimes("Stop to idle, the call in flight included", seconds, 0.2);
}

}  // namespace breakeven::bench
