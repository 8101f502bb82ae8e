// Started by `breakeven-bench` with the name of a GUI section. Prints that section's table rows.

#include <array>
#include <format>

#include "core/analysis/statistics.hpp"
#include "core/util/units.hpp"
#include "tests/bench/gui/benchmarks.hpp"
#include "tests/gui/support/gui_fixture.hpp"
#include "tests/support/hardware_runs.hpp"

namespace breakeven::bench {
namespace {

constexpr std::array<std::pair<std::string_view, void (*)()>, 7> sections{{{"start", startUp},
                                                                           {"first", firstPoints},
                                                                           {"stop", stopping},
                                                                           {"redraw", redrawing},
                                                                           {"loop", eventLoop},
                                                                           {"watching", watching},
                                                                           {"memory", memory}}};

}  // namespace

void scoreTimes(std::string_view what, std::vector<double> seconds, double target) {
  const double middle = median(seconds);
  score(what,
        std::format("{} (worst of {}: {})", format_seconds(middle), seconds.size(),
                    format_seconds(std::ranges::max(seconds))),
        "", std::format("{:g} ms", 1e3 * target), middle <= target);
}

double clockSeconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double secondsOf(const std::function<void()>& work) {
  const double start = clockSeconds();
  work();
  return clockSeconds() - start;
}

}  // namespace breakeven::bench

int main(int argc, char** argv) {
  using namespace breakeven;
  try {
    const std::vector<std::string> chosen(argv + 1, argv + argc);
    if (chosen == std::vector<std::string>{"open-and-report"}) return bench::openAndReport();
    const test::TemporaryDirectory home;
    test::isolateQt(home);
    test::runner();
    const QApplication application(argc, argv);
    std::vector<std::string_view> names;
    names.reserve(bench::sections.size());
    for (const auto& section : bench::sections) names.push_back(section.first);

    for (const std::string& name : chosen)
      bench::sections.at(choose("section", name, names)).second();
    return bench::all_met() ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
