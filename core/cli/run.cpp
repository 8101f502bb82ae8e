
#include <algorithm>
#include <format>
#include <memory>

#include "core/cli/commands.hpp"
#include "core/cli/console.hpp"
#include "core/io/plan_file.hpp"
#include "core/io/plan_settings.hpp"
#include "core/io/run_file.hpp"
#include "core/io/run_loader.hpp"
#include "core/measure/benchmark_runner.hpp"
#include "core/model/error.hpp"
#include "core/planning/calibration.hpp"
#include "core/planning/plan_expansion.hpp"
#include "core/planning/size_grid.hpp"
#include "core/util/limits.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven::cli {
namespace {

struct RunFlags {
  std::string plan_file;
  std::string blas;
  std::string against;
  std::string output;
  std::string resume;
  bool calibrate = false;
  ReportOptions style;
};

/// The plan from the plan file, or else `resumed`, with the flags applied as overrides.
Plan plan_from(const CLI::App& app, const RunFlags& flags,
               const std::optional<Plan>& resumed = {}) {
  Plan plan = resumed.value_or(Plan{});
  const bool has_default_sizes =
      !resumed && flags.plan_file.empty() && !flags.calibrate && app.count("--sizes") == 0;
  if (flags.plan_file.ends_with(".jsonl")) {
    plan = read_run(flags.plan_file).header().plan;
  } else if (!flags.plan_file.empty()) {
    plan = read_plan(flags.plan_file);
  }
  if (flags.calibrate) plan = calibration_plan();
  apply_settings(app, plan);
  if (flags.calibrate) fit_calibration(plan);
  if (has_default_sizes) plan.sizes.high = default_max_size(plan);
  return plan;
}

bool names_a_plan(const CLI::App& app, const RunFlags& flags) {
  return flags.calibrate || !flags.plan_file.empty() ||
         std::ranges::any_of(plan_settings(), [&app](const PlanSetting& setting) {
           return app.count(get_flag(setting)) > 0;
         });
}

bool has_truncated_header(const std::string& path) {
  return is_truncated_header(read_file_prefix(path, limits::plan_bytes));
}

/// The run to resume; nullopt if the job was killed before it wrote its header, so that it
/// restarts.
std::optional<Run> run_to_resume(const CLI::App& app, const RunFlags& flags) {
  if (flags.resume.empty()) return std::nullopt;
  std::error_code absent;
  if ((std::filesystem::file_size(flags.resume, absent) == 0 || absent) && names_a_plan(app, flags))
    return std::nullopt;
  if (has_truncated_header(flags.resume)) {
    print_diagnostic(
        std::format("{} ends within its header, so the run starts again", flags.resume));
    return std::nullopt;
  }
  Run run = read_run(flags.resume);
  const Plan& plan = run.header().plan;
  if (plan_from(app, flags, plan) != plan) {
    throw InputError(
        std::format("{} was started with another plan: {}", flags.resume, command_line(plan)));
  }
  return run;
}

void mention_moved_sizes(const Plan& plan) {
  for (const Problem& problem : expand_problems(plan)) {
    const bool is_first_of_shape = problem.precision == plan.precisions.front();
    if (is_first_of_shape && !plan.sizes.list.empty() && problem.shape.varies() &&
        compute_size_grid(problem.shape, plan.sizes) != plan.sizes.list) {
      print_diagnostic(
          std::format("the shape {} lacks some of the sizes; measuring the nearest that it has",
                      problem.shape.text()));
    }
  }
}

ExitCode run_plan(const CLI::App& app, const RunFlags& flags) {
  require_named_output(flags.output);
  require_named_output(flags.resume);
  std::optional<Run> resumed = run_to_resume(app, flags);
  const Plan plan = resumed ? resumed->header().plan : plan_from(app, flags);
  if (!flags.calibrate) mention_moved_sizes(plan);
  const std::optional<Run> against =
      flags.against.empty() ? std::nullopt : std::optional(open_run(flags.against));
  const Run* recording = against ? &*against : nullptr;
  RunControl run_control;
  const SignalHandler stop_on_signal(run_control);
  BenchmarkRunner runner(flags.blas);
  if (resumed) runner.check_resumable(resumed->header(), recording);
  Run run = resumed ? std::move(*resumed) : Run(runner.prepare(plan, recording));
  mention_missing_gpu(run.header());

  std::optional<RunWriter> writer;
  if (resumed) {
    writer.emplace(flags.resume);
  } else if (const std::string& path = flags.resume.empty() ? flags.output : flags.resume;
             !path.empty()) {
    if (has_truncated_header(flags.resume)) replace_file(path, "");
    writer.emplace(path, run.header());
  }

  try {
    ProgressLine progress_line;
    runner.measure(run, recording, run_control, [&](const Event& event) {
      if (const auto* progress = std::get_if<Progress>(&event)) progress_line.show(*progress);
      run.add(event);
      if (writer) writer->write(event);
    });
  } catch (const MeasurementError& disk_error) {
    run.add(RunEnd{Outcome::failed, run.seconds(), disk_error.what()});
  }

  flags.style.print({&run, 1});
  return exit_after(run);
}

}  // namespace

CommandHandler declare_run(CLI::App& app) {
  auto flags = std::make_shared<RunFlags>();
  app.add_option("plan", flags->plan_file, "A plan file, or a run to repeat; flags override it")
      ->type_name("PLAN.json");
  declare_settings(app);
  app.add_flag("--calibrate", flags->calibrate, "Start from the plan that `breakeven advise` needs")
      ->excludes("plan")
      ->excludes("--shape");
  declare_blas(app, flags->blas);
  app.add_option("--against", flags->against, "Take the GPU series from this recorded run")
      ->type_name("RUN");
  app.add_option("--output", flags->output, "Write the run to this new file as it goes")
      ->type_name("RUN.jsonl");
  app.add_option("--resume", flags->resume,
                 "Measure only what this run file lacks, and add it there")
      ->type_name("RUN.jsonl")
      ->excludes("--output");
  flags->style.declare(app);
  return [flags, &app] { return run_plan(app, *flags); };
}

}  // namespace breakeven::cli
