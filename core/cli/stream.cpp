#include "core/io/worker_protocol.hpp"

#include <iostream>
#include <memory>
#include <thread>

#include "core/cli/commands.hpp"
#include "core/cli/console.hpp"
#include "core/io/run_file.hpp"
#include "core/measure/benchmark_runner.hpp"
#include "core/model/error.hpp"

namespace breakeven::cli {
namespace {

/// Applies the parent's control lines until stdin closes, as it does on Stop and when the
/// connection is lost.
void follow_parent(const std::shared_ptr<RunControl>& run_control) {
  for (std::string line; std::getline(std::cin, line);) {
    line += '\n';
    if (line == pause_line || line == continue_line) run_control->set_paused(line == pause_line);
    if (line == busy_line || line == idle_line) run_control->set_busy(line == busy_line);
  }
  run_control->stop();
}

ExitCode serve(const std::string& blas) {
  WorkerRequest request = read_request();
  const Run* against = request.against ? &*request.against : nullptr;

  const auto run_control = std::make_shared<RunControl>();
  const SignalHandler stop_on_signal(*run_control);
  BenchmarkRunner runner(blas);
  watch_stdin(run_control);

  if (request.run) runner.check_resumable(request.run->header(), against);
  Run run = request.run ? std::move(*request.run) : Run(runner.prepare(request.plan, against));
  print_result(serialize_header(run.header()));
  runner.measure(
      run, against, *run_control,
      [&run](const Event& event) {
        run.add(event);
        print_result(serialize_event(event));
      },
      request.refinement_range);
  return exit_after(run);
}

}  // namespace

WorkerRequest read_request() {
  std::ios::sync_with_stdio(false);
  std::string line;
  if (!std::getline(std::cin, line)) throw InputError("expected a request on stdin");
  return parse_request(line);
}

// The thread blocks in an uninterruptible read, so it is detached and ends with the process.
void watch_stdin(const std::shared_ptr<RunControl>& run_control) {
  std::thread(follow_parent, run_control).detach();
}

CommandHandler declare_stream(CLI::App& app) {
  auto blas = std::make_shared<std::string>();
  declare_blas(app, *blas);
  return [blas] { return serve(*blas); };
}

}  // namespace breakeven::cli
