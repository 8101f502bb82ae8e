#include "core/cluster/comm_runner.hpp"

#include <algorithm>
#include <format>

#include "core/cli/mpi_session.hpp"
#include "core/io/worker_protocol.hpp"
#include "core/model/error.hpp"
#include "core/planning/comm_plan.hpp"
#include "core/planning/run_kind.hpp"

namespace breakeven::cli {
namespace {

constexpr std::int64_t max_input_bytes = 1 << 20;

struct CommFlags {
  std::string input;
  std::string patterns;
  std::string styles = "masteronly,funnelled,multiple";
  std::string pair = "0,1";
  bool gpu = false;
  bool untouched = false;
  JobFlags job;
};

template <class Enum>
std::string descriptions() {
  std::string text;
  for (const Term<Enum>& term : terms<Enum>())
    text += std::format("\n  {}: {}", term.name, term.description);
  return text;
}

Plan read_epcc_input(const std::string& path, int rank_count) {
  const std::string text = read_file(path, max_input_bytes);
  try {
    return parse_epcc_input(text, rank_count);
  } catch (const InputError& error) {
    throw InputError(std::format("{}: {}", path, error.what()));
  }
}

void choose_benchmarks(const CommFlags& flags, bool takes_gpu_buffers, Plan& plan) {
  std::string styles = flags.styles;
  if (flags.gpu) styles += takes_gpu_buffers ? ",gpu-staged,gpu-direct" : ",gpu-staged";
  plan.options["style"] = styles;
  plan.options["pair"] = flags.pair;
  plan.workloads.clear();
  const std::vector<std::string> names = split(styles, ',');
  for (const Term<CommPattern>& pattern : terms<CommPattern>()) {
    const auto is_applicable = [&pattern](const std::string& style) {
      return has_style(pattern.value, parse_term<CommStyle>("style", style));
    };
    if (flags.patterns.empty() && std::ranges::any_of(names, is_applicable))
      plan.workloads.emplace_back(pattern.name);
  }
  if (flags.patterns.empty()) return;
  for (const std::string& name : split(flags.patterns, ','))
    plan.workloads.emplace_back(get_name(parse_term<CommPattern>("pattern", name)));
}

Plan plan_of(const CLI::App& app, const CommFlags& flags, const JobInfo& job) {
  Plan plan = flags.input.empty() ? comm_plan() : read_epcc_input(flags.input, job.ranks());
  if (flags.input.empty()) choose_benchmarks(flags, job.takes_gpu_buffers, plan);
  if (flags.untouched) plan.options["payload"] = "untouched";
  apply_settings(app, plan);
  return plan;
}

/// MPI_THREAD_MULTIPLE slows every MPI call, so it is requested only if the plan may need it. Rank
/// 0 reports an invalid plan later.
ThreadLevel thread_level_for(const CLI::App& app, const CommFlags& flags) {
  std::error_code absent;
  // A pipe can be read only once.
  if (flags.job.stream ||
      (!flags.input.empty() && !std::filesystem::is_regular_file(flags.input, absent)))
    return ThreadLevel::multiple;
  try {
    for (const CommBenchmark& benchmark : chosen_benchmarks(plan_of(app, flags, {}))) {
      if (benchmark.style == CommStyle::multiple) return ThreadLevel::multiple;
    }
  } catch (const InputError&) {
    return ThreadLevel::multiple;
  }
  return ThreadLevel::funnelled;
}

void lead_benchmarks(const CLI::App& app, const CommFlags& flags, MpiSession& rank,
                     Communicator& job) {
  WorkerRequest request =
      flags.job.stream ? read_request() : WorkerRequest{plan_of(app, flags, job.info())};
  Run run = prepare_comm(job, request.run ? request.run->header().plan : request.plan);
  if (request.run) {
    require_same_machine(request.run->header().taken.machine, run.header().taken.machine);
    run = std::move(*request.run);
  }
  if (flags.gpu && !job.info().takes_gpu_buffers)
    run.add(RunNote{"The MPI library cannot take GPU buffers, so they are only staged."});
  if (flags.job.stream) watch_stdin(rank.run_control());
  rank.begin(run, !request.run);
  run_comm_coordinator(
      job, rank.watchdog(), std::move(run), *rank.run_control(),
      [&rank](const Event& event) { rank.add(event); }, request.refinement_range);
}

}  // namespace

CommandHandler declare_comm(CLI::App& app) {
  auto flags = std::make_shared<CommFlags>();
  app.add_option("input", flags->input, "An input file of the EPCC mixed-mode suite")
      ->type_name("FILE");
  app.add_option("--pattern", flags->patterns, "By default all:" + descriptions<CommPattern>())
      ->type_name("P,...");
  app.add_option(
         "--style", flags->styles,
         "By default the first three; collectives are masteronly:" + descriptions<CommStyle>())
      ->type_name("S,...");
  declare_text(app, "--pair", flags->pair, "A,B",
               "The ranks of pingpong and pingping; negative ones count from the end");
  app.add_flag("--gpu", flags->gpu, "Add the GPU styles that the MPI library allows");
  for (const char* flag : {"--pattern", "--style", "--pair", "--gpu"})
    app.get_option(flag)->excludes("input");
  declare_settings(app, comm_plan(), {"sizes", "threads", "passes", "budget"});
  app.get_option("--sizes")->description(
      "Ints per thread: a range in which sizes double, or exactly these [1..4194304]");
  app.get_option("--threads")
      ->description(
          "Threads of each rank, by default OMP_NUM_THREADS or one for each of its cores");
  app.get_option("--passes")
      ->description(std::format("Revisits of each point; 0 makes none [{}]", comm_plan().passes));
  app.add_flag("--untouched", flags->untouched,
               "Time MPI alone: threads fill and read the buffers only for the check");
  flags->job.declare(app);
  app.add_flag("--stream", flags->job.stream, "Measure for the window, as `breakeven stream` does")
      ->excludes("input")
      ->excludes("--output");
  return [flags, &app] {
    MpiSession rank(flags->job);
    Communicator& job = rank.join(thread_level_for(app, *flags), true);
    if (job.info().rank == 0)
      return rank.lead([&] { lead_benchmarks(app, *flags, rank, job); }, shut_down_comm_workers);
    run_comm_worker(job, rank.watchdog(), flags->job.stream);
    return ExitCode::done;
  };
}

}  // namespace breakeven::cli
