
#include <algorithm>
#include <format>
#include <memory>

#include "core/cli/commands.hpp"
#include "core/cli/console.hpp"
#include "core/cli/text_table.hpp"
#include "core/host/host_info.hpp"
#include "core/host/memory_check.hpp"
#include "core/host/resource_limits.hpp"
#include "core/io/fault_campaign_report.hpp"
#include "core/measure/benchmark_runner.hpp"
#include "core/model/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/strings.hpp"
#include "core/workloads/potrf/gpu_backend.hpp"
#include "core/workloads/potrf/host_backend.hpp"

namespace breakeven::cli {
namespace {

struct FaultFlags {
  static constexpr potrf::Campaign defaults{};

  std::string size = std::to_string(defaults.grid.n);
  std::string block = "auto";
  std::string interval = std::to_string(defaults.interval);
  std::string runs = std::to_string(defaults.runs);
  std::string faults = std::to_string(defaults.faults);
  std::string kind = "any";
  std::string seed = std::to_string(defaults.seed);
  std::string device;
  std::string blas;
  bool gpu = false;
  bool json = false;
};

std::int64_t count_or_zero(std::string_view what, const std::string& text, std::int64_t maximum) {
  return trim_and_lowercase(text) == "0" ? 0 : parse_count(what, text, maximum);
}

potrf::Campaign campaign_from(const FaultFlags& flags) {
  const std::int64_t n = parse_count("the size", flags.size, limits::dimension);
  potrf::Campaign campaign{
      .grid = {n, trim_and_lowercase(flags.block) == "auto"
                      ? std::max<std::int64_t>(n / 8, 1)
                      : parse_count("the block size", flags.block, n)},
      .interval = parse_count("the interval", flags.interval, limits::dimension),
      .runs = parse_count("the number of runs", flags.runs, 10'000'000),
      .faults = count_or_zero("the number of faults", flags.faults, 1000),
      .seed = static_cast<std::uint64_t>(count_or_zero("the seed", flags.seed, INT64_MAX))};
  if (const auto kind = choose("kind", flags.kind, {"storage", "computing", "any"}); kind < 2) {
    campaign.kind = static_cast<potrf::FaultKind>(kind);
  }
  if (campaign.grid.count() > potrf::max_block_columns) {
    throw InputError(std::format("there can be at most {} block columns; choose a larger block",
                                 potrf::max_block_columns));
  }
  return campaign;
}

std::string campaign_text(const CampaignReport& report) {
  const auto rows = report.table();
  TextTable table('<' + std::string(rows.front().size() - 1, '>'));
  for (const auto& row : rows) table.add(row);
  return std::format("{}\n\n{}\n{}\n", printable(report.caption()), table.text(),
                     join(report.legend(), "\n"));
}

ExitCode inject_faults(const FaultFlags& flags) {
  CampaignReport report{campaign_from(flags)};
  std::optional<int> device;
  if (flags.gpu || !flags.device.empty()) {
    device = flags.device.empty()
                 ? 0
                 : static_cast<int>(count_or_zero("the device", flags.device, 1023));
  }
  // The matrix, its factor, the working copy, and the checksums.
  const auto n = static_cast<double>(report.campaign.grid.n);
  require_free_memory(8 * n * (3 * n + 8 * static_cast<double>(report.campaign.grid.count())),
                      free_host_bytes(), "host");

  RunControl run_control;
  const SignalHandler stop_on_signal(run_control);
  BenchmarkRunner runner(flags.blas);
  const auto backend =
      device ? potrf::open_gpu_backend(*device) : potrf::host_backend(runner.blas());
  report.processor = device ? runner.machine(*device).gpu->name : describe_host().cpu.name;
  {
    ProgressLine progress_line;
    const auto start = std::chrono::steady_clock::now();
    const potrf::Campaign requested = report.campaign;
    report.campaign_statistics = potrf::run_campaign(*backend, requested, [&](std::int64_t done) {
      const double share = static_cast<double>(done) / static_cast<double>(requested.runs);
      const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
      if (done > 0)
        progress_line.show({share, spent.count() * (1 / share - 1), "Injecting faults"});
      if (run_control.stopped()) report.campaign.runs = done;
      return report.campaign.runs > done;
    });
  }
  print_result(flags.json ? report.json() + '\n' : campaign_text(report));
  if (report.has_guarantee_violation()) {
    throw MeasurementError(report.campaign.faults == 0
                               ? "something went wrong without any injected fault"
                               : "abft-enhanced returned a wrong factor");
  }
  return run_control.stopped() ? ExitCode::interrupted : ExitCode::done;
}

}  // namespace

CommandHandler declare_faults(CLI::App& app) {
  auto flags = std::make_shared<FaultFlags>();
  declare_text(app, "--size", flags->size, "N", "The order of the matrices");
  declare_text(app, "--block", flags->block, "N", "The block size; auto is an eighth of the order");
  declare_text(app, "--interval", flags->interval, "N", "Steps from one verification to the next");
  declare_text(app, "--runs", flags->runs, "N", "How many matrices each variant factors");
  declare_text(app, "--faults", flags->faults, "N",
               "Bits flipped in each run; 0 looks for false alarms");
  declare_text(app, "--kind", flags->kind, "KIND", "storage, computing or any");
  declare_text(app, "--seed", flags->seed, "N", "Chooses the matrices and the faults");
  app.add_flag("--gpu", flags->gpu, "Factor on the GPU, not on the CPU");
  app.add_option("--device", flags->device, "Factor on this GPU")->type_name("N");
  declare_blas(app, flags->blas);
  app.add_flag("--json", flags->json, "Print one JSON object");
  return [flags] { return inject_faults(*flags); };
}

}  // namespace breakeven::cli
