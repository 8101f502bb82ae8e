#include "core/cli/mpi_session.hpp"

#include <unistd.h>

#include <format>

#include "core/model/error.hpp"
#include "core/util/strings.hpp"

namespace breakeven::cli {
namespace {

Seconds parse_timeout(const std::string& text) {
  const double seconds = parse_number("the patience", text);
  if (seconds < 1) throw InputError("the patience must be at least 1 second");
  return Seconds(seconds);
}

}  // namespace

void JobFlags::declare(CLI::App& app) {
  app.add_option("--output", output, "Write the run to this new file as it goes")
      ->type_name("RUN.jsonl");
  declare_text(app, "--patience", timeout, "SECONDS",
               "How long a rank may stay silent before the job ends");
  style.declare(app);
}

MpiSession::MpiSession(const JobFlags& flags)
    : flags_(flags),
      watchdog_(*run_control_, parse_timeout(flags.timeout),
                [this](const std::string& reason) { abort_job(reason); }) {}

MpiSession::~MpiSession() {
  watchdog_.watch("while MPI was ending", Seconds(1), [this] { job_.reset(); });
}

Communicator& MpiSession::join(ThreadLevel thread_level, bool uses_openmp) {
  const JobOptions options{thread_level, [this](const std::string& reason) { abort_job(reason); },
                           uses_openmp};
  // A launcher can be slow to start a large job.
  watchdog_.watch("while MPI was starting", Seconds(20), [&] { job_ = join_job(options); });
  const std::scoped_lock lock(mutex_);
  if (job_->info().rank != 0) name_ = std::format("rank {}: ", job_->info().rank);
  return *job_;
}

void MpiSession::begin(const Run& run, bool is_new) {
  const std::scoped_lock lock(mutex_);
  require_named_output(flags_.output);
  if (!flags_.output.empty()) writer_.emplace(flags_.output, run.header());
  if (flags_.stream) print_result(serialize_header(run.header()));
  if (!flags_.stream) progress_.emplace();
  run_.emplace(is_new ? Run(run.header()) : run);
  for (std::size_t i = 0; is_new && i < run.events().size(); ++i) add(run.events()[i]);
}

void MpiSession::add(const Event& event) {
  const std::scoped_lock lock(mutex_);
  const auto* progress = std::get_if<Progress>(&event);
  if (progress != nullptr && progress_) progress_->show(*progress);
  run_->add(event);
  if (flags_.stream) print_result(serialize_event(event));
  if (writer_) writer_->write(event);
}

void MpiSession::conclude(const std::string& failure) {
  const std::scoped_lock lock(mutex_);
  if (!run_ || std::exchange(concluded_, true)) return;
  progress_.reset();
  try {
    if (!failure.empty()) add(RunEnd{Outcome::failed, run_->seconds(), failure});
  } catch (const MeasurementError&) {  // NOLINT(bugprone-empty-catch)
    // The failure may be a disk error. The run in memory has its RunEnd, and is still printed.
  }
  if (!flags_.stream) flags_.style.print({&*run_, 1});
}

void MpiSession::abort_job(const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  try {
    const bool keeps = writer_.has_value();
    print_diagnostic(name_ + reason +
                     (keeps ? "; the finished points are in " + flags_.output : ""));
    conclude(reason);
  } catch (const std::exception& error) {
    print_diagnostic(error.what());
  }
  _exit(static_cast<int>(ExitCode::failed));
}

ExitCode MpiSession::lead(const std::function<void()>& measure, void (*dismiss)(Communicator&)) {
  const auto let_go = [&] {
    watchdog_.watch("while the ranks were let go", Seconds(1), [&] { dismiss(*job_); });
  };
  try {
    measure();
    conclude({});
  } catch (const std::exception& error) {
    conclude(error.what());
    let_go();
    throw;
  }
  const RunEnd& end = *run_->end();
  if (end.outcome == Outcome::interrupted && !end.reason.empty()) print_diagnostic(end.reason);
  let_go();
  for (SeriesId id = 0; is_communication(run_->header().plan) && id < run_->header().series.size();
       ++id) {
    for (const auto& [size, skip] : run_->skips(id)) {
      if (skip.cause == SkipCause::unsupported) throw MeasurementError(skip.reason);
    }
  }
  return exit_after(*run_);
}

}  // namespace breakeven::cli
