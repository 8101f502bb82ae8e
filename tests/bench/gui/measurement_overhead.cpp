// Verifies that the GUI does not change the measured times, and that its heap does not grow.

#include <malloc.h>

#include <QCoreApplication>
#include <cmath>
#include <format>
#include <map>

#include "core/analysis/statistics.hpp"
#include "core/util/units.hpp"
#include "tests/bench/gui/benchmarks.hpp"
#include "tests/gui/support/gui_fixture.hpp"

namespace breakeven::bench {
namespace {

using LogRatios = std::map<std::int64_t, std::vector<double>>;

void addRatios(LogRatios& ratios, const gui::RunSnapshot& one, const gui::RunSnapshot& other) {
  for (std::size_t at = 0; at < one.trace(0).points.size(); ++at) {
    const Point& point = one.trace(0).points[at];
    ratios[point.size].push_back(std::log(point.seconds / other.trace(0).points.at(at).seconds));
  }
}

struct Gap {
  double worst = 0;
  std::string text;
};

Gap gapOf(const LogRatios& ratios) {
  std::vector<double> medians;
  double worst = 0;
  std::int64_t worstSize = 0;
  for (const auto& [size, logs] : ratios) {
    medians.push_back(100 * std::expm1(median(logs)));
    if (std::abs(medians.back()) <= std::abs(worst)) continue;
    worst = medians.back();
    worstSize = size;
  }
  return {worst, std::format("{:+.1f}%, worst {:+.1f}% at {}", median(medians), worst, worstSize)};
}

double heapBytes() {
  // The real event loop does this in every iteration; the tests' polling loops do not.
  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  const struct mallinfo2 info = mallinfo2();
  return static_cast<double>(info.uordblks + info.hblkhd);
}

}  // namespace

// Each run is a new process: the BLAS library's speed at small sizes depends on its earlier calls.
void watching() {
  constexpr int rounds = 31;
  const test::TemporaryDirectory directory;
  directory.write("plan.json",
                  R"({"sizes": "16,32,48,64,96,128,192,256,320,384,512,640", "no-gpu": true})");
  const auto measureWith = [&](const char* command) {
    test::shell(std::format("cd {}; rm -f run.jsonl; {}", directory / "", command));
    return gui::makeSnapshot(read_run(directory / "run.jsonl"), true);
  };
  const auto fromCommand = [&] {
    return measureWith("breakeven run plan.json --output run.jsonl");
  };
  LogRatios window;
  LogRatios itself;
  for (int round = 0; round < rounds; ++round) {
    const gui::RunSnapshotPtr before = fromCommand();
    const gui::RunSnapshotPtr watched = measureWith(
        "XDG_DATA_HOME=$PWD breakeven-gui plan.json --run --screenshot window.png --overwrite; "
        "mv breakeven/runs/*.jsonl run.jsonl");
    const gui::RunSnapshotPtr after = fromCommand();
    addRatios(window, *watched, *before);
    addRatios(window, *watched, *after);
    addRatios(itself, *after, *before);
  }
  const Gap gap = gapOf(window);
  score("CPU time, window against command", gap.text,
        "Command against itself: " + gapOf(itself).text, "within 3% at each size",
        std::abs(gap.worst) <= 3);
}

void memory() {
  test::GuiFixture fixture({.plan = test::parsePlan(R"({"sizes": "1..64"})")});
  fixture.churn(100);
  const double before = heapBytes();
  for (const int cycles : {200, 400}) {
    fixture.churn(200);
    const double growth = heapBytes() - before;
    score(std::format("Heap after {} more cycles", cycles),
          std::format("{:+.0f} KiB", growth / 1024), format_bytes(before), "within 1 MiB",
          growth < 1 << 20);
  }
}

}  // namespace breakeven::bench
