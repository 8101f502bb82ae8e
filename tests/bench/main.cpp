// breakeven-bench [speed | truth | SECTION]...
// Prints each target beside its baseline, and exits with 1 if any is missed.

#include <algorithm>
#include <cstdio>
#include <format>
#include <iostream>

#include "core/report/format.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/bench/registry.hpp"
#include "tests/support/hardware_runs.hpp"
#include "tests/support/process.hpp"

namespace breakeven::bench {
namespace {

int run_sections(const std::vector<std::string>& chosen) {
  const std::vector<Section> all = sections();
  std::vector<std::string_view> names{"speed", "truth"};
  for (const Section& section : all) names.push_back(section.name);
  for (const std::string& name : chosen) choose("section", name, names);

  const RunHeader header = test::runner().prepare({});
  std::cout << std::format("{}\n", format_caption(header));
  for (const Section& section : all) {
    if (!chosen.empty() && !std::ranges::contains(chosen, section.name) &&
        !std::ranges::contains(chosen, section.group))
      continue;
    print_heading(section.name, section.method);
    !section.needs_gpu || header.taken.machine.gpu ? section.run()
                                                   : mention("Skipped", "there is no GPU");
  }
  return all_met() ? 0 : 1;
}

/// Sections re-execute this program for measurements that need a new process.
int run_arguments(const std::vector<std::string>& arguments) {
  if (arguments.size() == 2 && arguments[0] == "measure") {
    const test::ProcessResult finished = test::shell("exec " + arguments[1]);
    std::cout << std::format("{} {}", finished.seconds, finished.peak_bytes);
    std::fputs(finished.err.c_str(), stderr);
    return finished.status;
  }
#ifdef BREAKEVEN_HAS_CUDA
  if (arguments.size() == 2 && arguments[0] == "occupy-cuda") {
    occupy_cuda(std::stoi(arguments[1]));
    return 0;
  }
#endif
  return run_sections(arguments);
}

}  // namespace
}  // namespace breakeven::bench

int main(int argc, char** argv) {
  try {
    return breakeven::bench::run_arguments({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
