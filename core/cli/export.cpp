
#include <format>
#include <memory>

#include "core/cli/commands.hpp"
#include "core/io/export_formats.hpp"
#include "core/io/run_loader.hpp"
#include "core/util/strings.hpp"

namespace breakeven::cli {

CommandHandler declare_export(CLI::App& app) {
  struct Flags {
    std::string run;
    std::string format;
    std::string output;
    bool overwrite = false;
  };
  auto flags = std::make_shared<Flags>();
  std::vector<std::string_view> names;
  std::vector<std::string> descriptions;
  for (const ExportFormat& format : export_formats()) {
    names.push_back(format.name);
    descriptions.push_back(std::format("{}: {}", format.name, format.description));
  }
  app.add_option("run", flags->run, "A run file, or GPU-BLOB's file or folder")
      ->required()
      ->type_name("RUN");
  app.add_option("--format", flags->format, join(descriptions, "\n"))
      ->required()
      ->type_name("FORMAT");
  app.add_option("--output", flags->output, "The file or directory to write, or - for stdout")
      ->required()
      ->type_name("PATH");
  app.add_flag("--overwrite", flags->overwrite, "Replace files that exist");
  return [flags, names] {
    const ExportFormat& format = export_formats()[choose("format", flags->format, names)];
    const ExportResult result = format.make(open_run(flags->run));
    if (std::error_code absent; std::filesystem::equivalent(flags->run, flags->output, absent))
      throw InputError(std::format("{} is the input too; choose another output", flags->output));
    if (flags->output == "-" && result.files.contains("")) {
      print_result(result.files.at(""));
    } else {
      require_named_output(flags->output);
      write_export(result, flags->output, flags->overwrite);
    }
    for (const std::string& warning : result.warnings) print_diagnostic(warning);
    return ExitCode::done;
  };
}

}  // namespace breakeven::cli
