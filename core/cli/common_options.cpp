
#include <algorithm>
#include <format>

#include "core/cli/commands.hpp"
#include "core/host/blas_library.hpp"
#include "core/util/strings.hpp"

namespace breakeven::cli {

void declare_blas(CLI::App& app, std::string& library) {
  std::vector<std::string_view> names;
  for (const BlasAlias& known : known_blas_libraries()) names.push_back(known.name);
  app.add_option("--blas", library,
                 std::format("The CPU's library: {}, or any CBLAS file [{}]", join(names, ", "),
                             names.front()))
      ->type_name("LIBRARY");
}

void require_named_output(std::string_view path) {
  if (path == "-") throw InputError("this output cannot go to stdout; replace - with a path");
}

void mention_missing_gpu(const RunHeader& header) {
  if (const std::string& why = header.taken.machine.no_gpu; !why.empty())
    print_diagnostic("measuring only the CPU: " + why);
}

ExitCode exit_after(const Run& run) {
  if (run.end()->outcome == Outcome::failed) throw MeasurementError(run.end()->reason);
  if (run.end()->outcome == Outcome::interrupted) return ExitCode::interrupted;
  if (run.has_failed_check())
    throw MeasurementError("some results were wrong; those points decide nothing");
  const auto is_measurement = [](const Event& event) {
    return std::holds_alternative<Measurement>(event);
  };
  if (std::ranges::none_of(run.events(), is_measurement))
    throw MeasurementError("every point was skipped");
  return ExitCode::done;
}

}  // namespace breakeven::cli
