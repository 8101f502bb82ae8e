
#include <CLI/CLI.hpp>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <format>
#include <map>

#include "core/cli/commands.hpp"
#include "core/cli/text_table.hpp"
#include "core/host/host_info.hpp"
#include "core/model/error.hpp"

namespace breakeven::cli {

void declare_text(CLI::App& app, const char* names, std::string& value, const char* placeholder,
                  std::string_view description) {
  app.add_option(names, value, std::format("{} [{}]", description, value))->type_name(placeholder);
}

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw MeasurementError(std::format("cannot write the results: {}", std::strerror(errno)));
  }
}

void print_diagnostic(std::string_view text) {
  std::fputs(std::format("breakeven: {}\n", printable(text)).c_str(), stderr);
}

namespace {

ExitCode dispatch(int argc, char** argv) {
  CLI::App app("Finds the size from which offloading to the GPU pays, transfers included.",
               "breakeven");
  app.set_version_flag("--version", program_version());
  app.require_subcommand(0, 1);
  std::map<const CLI::App*, CommandHandler> actions;
  const auto add = [&](const char* name, const char* summary,
                       CommandHandler (*declare)(CLI::App&)) {
    CLI::App* command = app.add_subcommand(name, summary);
    actions[command] = declare(*command);
  };
  add("run", "Race the CPU against the GPU and report the thresholds", declare_run);
  add("report", "Report on saved runs", declare_report);
  add("compare", "Set two runs side by side", declare_compare);
  add("advise", "Predict from a run whether your own problem pays", declare_advise);
  add("export", "Write a run in another format", declare_export);
  add("blob", "Measure as GPU-BLOB does, with its flags, tables and files", declare_blob);
  add("comm", "Benchmark MPI and threads; start it with mpirun or srun", declare_comm);
  add("survey", "Find the slow nodes and cards of a job; start it with mpirun or srun",
      declare_survey);
  add("faults", "Flip bits in a Cholesky factorisation and count what survives", declare_faults);
  add("info", "Describe this machine", declare_info);
  add("list", "List the workloads, shapes, options and modes", declare_list);
  add("stream", "Measure for the window, which talks to it on stdin and stdout", declare_stream);
  add("manual", "Print the manual page", declare_manual);
  add("completion", "Print the completion for bash", declare_completion);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::done : ExitCode::bad_input;
  }
  if (!app.get_subcommands().empty()) return actions.at(app.get_subcommands().front())();
  std::fputs(app.help().c_str(), stderr);
  return ExitCode::bad_input;
}

}  // namespace
}  // namespace breakeven::cli

// NOLINTNEXTLINE(bugprone-exception-escape): only if printing the message runs out of memory
int main(int argc, char** argv) {
  using namespace breakeven;
  // Exceeding the file size limit then fails the write, as a full disk does, and the results are
  // still printed.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return static_cast<int>(cli::dispatch(argc, argv));
  } catch (const InputError& error) {
    cli::print_diagnostic(error.what());
    return static_cast<int>(cli::ExitCode::bad_input);
  } catch (const std::exception& error) {
    cli::print_diagnostic(error.what());
    return static_cast<int>(cli::ExitCode::failed);
  }
}
