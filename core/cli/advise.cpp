
#include <format>
#include <memory>

#include "core/analysis/cost_model.hpp"
#include "core/cli/commands.hpp"
#include "core/cli/text_table.hpp"
#include "core/io/json.hpp"
#include "core/io/offload_header.hpp"
#include "core/io/run_loader.hpp"
#include "core/report/advice_format.hpp"
#include "core/report/caveats.hpp"
#include "core/report/format.hpp"
#include "core/util/limits.hpp"
#include "core/util/units.hpp"
#include "core/workloads/routine_names.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven::cli {
namespace {

/// The caveats of `run`, and the hint for a GPU with a low FP64 rate.
std::vector<std::string> format_run_caveats(const Run& run, const OffloadAdvice& advice) {
  std::vector<std::string> caveats = format_caveats(run);
  std::string hint = format_fp64_hint(run.header(), advice.cpu.route->series.problem);
  if (advice.verdict == Verdict::stay && !hint.empty()) caveats.push_back(std::move(hint));
  return caveats;
}

Json advice_json(const Run& run, const AdviceQuery& question, const OffloadAdvice& advice) {
  const RunHeader& header = run.header();
  std::vector<std::string> caveats = advice.caveats;
  if (advice.exceeds_gpu_memory) caveats.push_back(format_advice_reasons(question, advice));
  std::ranges::move(format_run_caveats(run, advice), std::back_inserter(caveats));
  Json expected = Json::array();
  for (const auto& [route, seconds] : advice.expectations) {
    Json& entry = expected.emplace_back(route->series);
    entry.erase("shape");
    entry["reuse"] = question.reuse;
    entry["seconds"] = seconds;
  }
  return {{"machine", header.taken.machine},
          {"started", header.taken.started},
          {"recorded", or_null(header.recorded)},
          {"dims", question.dims},
          {"reuse", question.reuse},
          {"host", question.host},
          {"verdict", advice.verdict},
          {"winner", advice.winner().route->series.mode},
          {"speedup", advice.cpu.seconds / advice.gpu.seconds},
          {"break_even_reuse", or_null(advice.break_even)},
          {"expected", expected},
          {"caveats", caveats}};
}

std::string advice_text(const Run& run, const AdviceQuery& question, const OffloadAdvice& advice) {
  TextTable table("<>>");
  table.add({"", "Per call", "Speed-up"});
  for (const auto& [route, seconds] : advice.expectations) {
    table.add({format_series(route->series), format_seconds(seconds),
               format_number(advice.cpu.seconds / seconds) + "x"});
  }
  std::string text = std::format("{}\n\n{}\n{}\n", format_advice_verdict(question, advice),
                                 table.text("  "), format_advice_reasons(question, advice));
  for (const std::string& warning : format_advice_warnings(advice)) text += warning + '\n';
  for (const std::string& caveat : format_run_caveats(run, advice))
    text += printable(caveat) + '\n';
  if (advice.should_offload()) text += format_advice_method(advice) + '\n';
  return std::format(
      "{}{}\n\nTo decide in your program, export this run with --format header, and call\n  {}\n",
      text, printable(format_advice_basis(run.header())),
      header_call(advice.winner().route->series.problem, question));
}

}  // namespace

CommandHandler declare_advise(CLI::App& app) {
  struct Flags {
    std::string run;
    std::string workload = "gemm";
    std::string precision = "fp64";
    std::string dims;
    std::string reuse = "1";
    std::string host = "pageable";
    bool json = false;
  };
  auto flags = std::make_shared<Flags>();
  app.add_option("run", flags->run, "A run, best one from `breakeven run --calibrate`")
      ->required()
      ->type_name("RUN");
  app.add_option("--dims", flags->dims, "The problem's dimensions")->required()->type_name("M,N,K");
  declare_text(app, "--workload", flags->workload, "W", "What is computed");
  declare_text(app, "--precision", flags->precision, "P", "The type of number");
  declare_text(app, "--reuse", flags->reuse, "N", "Calls made on the same data");
  declare_text(app, "--host", flags->host, "H", "The host memory that holds the data");
  app.add_flag("--json", flags->json, "Print one JSON object");
  return [flags, &app] {
    const AdviceQuery question{.dims = parse_dims(flags->dims),
                               .reuse = parse_count("reuse", flags->reuse, limits::reuse),
                               .host = parse_term<HostMemoryKind>("host memory", flags->host)};
    const RoutineName routine = parse_routine_name(flags->workload);
    Precision precision = parse_precision(flags->precision);
    if (routine.precision && app.count("--precision") == 0) precision = *routine.precision;
    require_precision(routine, {&precision, 1});
    const Run run = open_run(flags->run);
    const CostModel model(run, std::string(routine.workload), precision);
    const OffloadAdvice advice = model.advise(question);
    print_result(flags->json ? dump_json(advice_json(run, question, advice)) + '\n'
                             : advice_text(run, question, advice));
    return ExitCode::done;
  };
}

}  // namespace breakeven::cli
