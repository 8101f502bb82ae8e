#include <algorithm>
#include <memory>

#include "core/cli/commands.hpp"
#include "core/cli/text_report.hpp"
#include "core/io/json_report.hpp"
#include "core/io/run_loader.hpp"

namespace breakeven::cli {

void ReportOptions::declare(CLI::App& app) {
  app.add_flag("--json", json, "Print one JSON object");
  app.add_flag("--points", points, "List every point too");
}

ExitCode ReportOptions::print(std::span<const Run> runs) const {
  if (json) {
    write_report_json(runs, print_result);
  } else {
    for (const Run& run : runs)
      print_result((&run == runs.data() ? "" : "\n") + format_report(run, points));
  }
  const bool failed = std::ranges::any_of(runs, [](const Run& run) {
    return run.has_failed_check() || (run.end() && run.end()->outcome == Outcome::failed);
  });
  return failed ? ExitCode::failed : ExitCode::done;
}

CommandHandler declare_report(CLI::App& app) {
  struct Flags {
    std::vector<std::string> paths;
    ReportOptions style;
  };
  auto flags = std::make_shared<Flags>();
  app.add_option("files", flags->paths, "Run files, GPU-BLOB's CSV files, or folders of either")
      ->required()
      ->type_name("PATH");
  flags->style.declare(app);
  return [flags] {
    return flags->style.print(
        open_runs(std::vector<std::filesystem::path>(flags->paths.begin(), flags->paths.end())));
  };
}

}  // namespace breakeven::cli
