#pragma once

#include <CLI/App.hpp>
#include <functional>
#include <span>
#include <string_view>

#include "core/io/plan_settings.hpp"
#include "core/io/worker_protocol.hpp"
#include "core/measure/run_control.hpp"
#include "core/model/run.hpp"

namespace breakeven::cli {

enum class ExitCode { done = 0, failed = 1, bad_input = 2, interrupted = 130 };

/// Each `declare_*` function adds a subcommand's flags to `app` and returns the handler to call
/// after parsing.
using CommandHandler = std::function<ExitCode()>;

CommandHandler declare_run(CLI::App& app);
CommandHandler declare_report(CLI::App& app);
CommandHandler declare_compare(CLI::App& app);
CommandHandler declare_advise(CLI::App& app);
CommandHandler declare_export(CLI::App& app);
CommandHandler declare_blob(CLI::App& app);
CommandHandler declare_comm(CLI::App& app);
CommandHandler declare_survey(CLI::App& app);
CommandHandler declare_faults(CLI::App& app);
CommandHandler declare_info(CLI::App& app);
CommandHandler declare_list(CLI::App& app);
CommandHandler declare_stream(CLI::App& app);
CommandHandler declare_manual(CLI::App& app);
CommandHandler declare_completion(CLI::App& app);

/// An option that the subcommand parses itself. `value` holds its default.
void declare_text(CLI::App& app, const char* names, std::string& value, const char* placeholder,
                  std::string_view description);

// Shared by the subcommands that measure.
std::string get_flag(const PlanSetting& setting);
/// Declares a flag for each plan setting, or for those in `only` if it is not empty. The help text
/// shows `defaults`.
void declare_settings(CLI::App& app, const Plan& defaults = {},
                      const std::vector<std::string_view>& only = {});
/// Applies the parsed plan flags to `plan`. Throws InputError.
void apply_settings(const CLI::App& app, Plan& plan);
/// Reads the GUI's request from stdin. Throws InputError.
WorkerRequest read_request();
/// Starts a thread that pauses and stops `run_control` according to the lines on stdin.
void watch_stdin(const std::shared_ptr<RunControl>& run_control);
void declare_blas(CLI::App& app, std::string& library);
/// Throws InputError if `path` is `-`, for output that cannot go to stdout.
void require_named_output(std::string_view path);
void mention_missing_gpu(const RunHeader& header);
/// The exit code of a finished run. Throws a MeasurementError with the reason if the run failed.
ExitCode exit_after(const Run& run);

/// Output options of `run` and `report`.
struct ReportOptions {
  bool json = false;
  bool points = false;

  void declare(CLI::App& app);
  /// Returns `failed` if a run failed or has a point that failed verification.
  ExitCode print(std::span<const Run> runs) const;
};

/// Writes to stdout. Throws MeasurementError if the write fails.
void print_result(std::string_view text);
/// Writes one line to stderr.
void print_diagnostic(std::string_view text);

}  // namespace breakeven::cli
