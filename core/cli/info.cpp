#include <memory>

#include "core/cli/commands.hpp"
#include "core/cli/text_table.hpp"
#include "core/io/json.hpp"
#include "core/measure/benchmark_runner.hpp"
#include "core/report/format.hpp"

namespace breakeven::cli {

CommandHandler declare_info(CLI::App& app) {
  struct Flags {
    std::string blas;
    int device = 0;
    bool json = false;
  };
  auto flags = std::make_shared<Flags>();
  declare_blas(app, flags->blas);
  app.add_option("--device", flags->device, "Which GPU, counted from 0")->type_name("N");
  app.add_flag("--json", flags->json, "Print one JSON object");
  return [flags] {
    if (flags->device < 0) throw InputError("devices are numbered from 0");
    const MachineInfo machine = BenchmarkRunner(flags->blas).machine(flags->device);
    TextTable table("<<");
    for (const auto& [label, value] : list_properties(machine)) table.add({label, value});
    print_result(flags->json ? dump_json(machine) + '\n' : table.text());
    return ExitCode::done;
  };
}

}  // namespace breakeven::cli
