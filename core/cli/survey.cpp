#include "core/cluster/survey_coordinator.hpp"

#include <format>

#include "core/analysis/outliers.hpp"
#include "core/cli/mpi_session.hpp"
#include "core/cluster/survey_worker.hpp"
#include "core/io/plan_file.hpp"
#include "core/planning/plan_expansion.hpp"

namespace breakeven::cli {
namespace {

struct SurveyFlags {
  std::string plan_file;
  std::string blas;
  JobFlags job;
};

Plan plan_of(const CLI::App& app, const SurveyFlags& flags) {
  Plan plan = flags.plan_file.empty() ? survey_plan() : read_plan(flags.plan_file);
  apply_settings(app, plan);
  if (flags.plan_file.empty() && app.count("--sizes") == 0)
    plan.sizes = plan.sizes.step > 0 ? SizeSpec{1, default_max_size(plan), plan.sizes.step}
                                     : survey_sizes(plan);
  expand_problems(plan);
  if (is_communication(plan))
    throw InputError("a survey measures each rank alone; use breakeven comm");
  if (plan.passes < min_rounds)
    throw InputError(std::format("a survey needs at least {} passes", min_rounds));
  return plan;
}

}  // namespace

CommandHandler declare_survey(CLI::App& app) {
  auto flags = std::make_shared<SurveyFlags>();
  app.add_option("plan", flags->plan_file, "A plan file; flags override it")
      ->type_name("PLAN.json");
  declare_settings(app, survey_plan());
  app.get_option("--passes")
      ->description(std::format("Rounds, in each of which every rank measures the plan [{}]",
                                survey_plan().passes));
  app.get_option("--device")->description("Only this GPU of each rank, by default all");
  declare_blas(app, flags->blas);
  flags->job.declare(app);
  return [flags, &app] {
    MpiSession rank(flags->job);
    SurveyWorker survey_worker(flags->blas, *rank.run_control(), rank.watchdog());
    Communicator& job = rank.join(ThreadLevel::funnelled, false);
    if (job.info().rank != 0) {
      survey_worker.follow(job);
      return ExitCode::done;
    }
    return rank.lead(
        [&] {
          run_survey_coordinator(
              job, survey_worker, plan_of(app, *flags), *rank.run_control(), rank.watchdog(),
              [&rank](const Run& run) { rank.begin(run); },
              [&rank](const Event& event) { rank.add(event); });
        },
        shut_down_survey_workers);
  };
}

}  // namespace breakeven::cli
