
#include <format>
#include <memory>

#include "core/analysis/points.hpp"
#include "core/analysis/thresholds.hpp"
#include "core/cli/commands.hpp"
#include "core/cli/console.hpp"
#include "core/cli/text_report.hpp"
#include "core/cli/text_table.hpp"
#include "core/host/file_io.hpp"
#include "core/io/gpu_blob/export.hpp"
#include "core/measure/benchmark_runner.hpp"
#include "core/model/error.hpp"
#include "core/report/caveats.hpp"
#include "core/report/format.hpp"
#include "core/util/limits.hpp"

namespace breakeven::cli {
namespace {

struct BlobFlags {
  std::string iterations = "10";
  std::string start = "1";
  std::string limit = "128";
  std::string directory = "CSV_Results";
  std::string blas;
  bool no_cpu = false;
  bool no_gpu = false;
  bool overwrite = false;
};

/// The plan's sizes are values of d; `run_blob` converts them for each shape.
Plan common_plan(const BlobFlags& flags) {
  Plan plan{.sizes = {parse_count("the start dimension", flags.start, limits::dimension),
                      parse_count("the dimension limit", flags.limit, limits::dimension), 1},
            .reuse = {parse_count("iterations", flags.iterations, limits::reuse)},
            .cpu = !flags.no_cpu,
            .gpu = !flags.no_gpu,
            .one_sample = true};
  if (plan.sizes.low > plan.sizes.high)
    throw InputError("the start dimension is above the dimension limit");
  return plan;
}

std::string threshold_table(const Run& run) {
  const Problem& problem = run.series(0).problem;
  const bool has_k = problem.shape.rank() == 3;
  TextTable table(has_k ? "<>>>>>><" : "<>>>>><");
  const auto add = [&](TextTable::Row row) {
    if (!has_k) row.erase(row.begin() + 3);
    table.add(std::move(row));
  };
  add({"Device", "M", "N", "K", "Total Prob. Size (KiB)", "GFLOP/s", "CPU GFLOP/s", "Size (95%)"});
  for (const Threshold& threshold : compute_thresholds(run)) {
    const std::string device(gpu_blob::device_of(run.series(threshold.candidate).mode)->in_table);
    if (threshold.verdict != Verdict::offload) {
      add({device, "0", "0", "0", "0.00", "N/A", "N/A", format_threshold(threshold)});
      continue;
    }
    const auto [gpu, cpu] = find_deciding_points(run, threshold);
    const Dims& dims = gpu.dims;
    add({device, std::to_string(dims[0]), std::to_string(dims[1]), std::to_string(dims.back()),
         std::format("{:.2f}", gpu.work.bytes / 1024), std::format("{:.2f}", gpu.gflops()),
         std::format("{:.2f}", cpu.gflops()), format_threshold(threshold)});
  }
  return table.rows() == 1 ? ""
                           : std::format("\n{} GPU Offload Thresholds:\n{}",
                                         format_problem(problem), table.text("  "));
}

/// Measures the problem of `file_spec`, and appends each row to its file immediately.
Run fill_sheet(const gpu_blob::FileSpec& file_spec, const Plan& plan,
               const std::filesystem::path& directory, BenchmarkRunner& runner,
               RunControl& run_control) {
  Run run(runner.prepare(plan));
  AppendFile file(directory / file_spec.file, AppendFile::Open::existing);
  ProgressLine progress_line;
  runner.measure(run, nullptr, run_control, [&](const Event& event) {
    run.add(event);
    if (const auto* progress = std::get_if<Progress>(&event))
      progress_line.show({progress->fraction, progress->seconds_left, file_spec.file});
    if (const auto* measurement = std::get_if<Measurement>(&event)) {
      std::string rows;
      for (const SeriesSamples& reading : measurement->readings) {
        rows += gpu_blob::row_text(file_spec, run.series(reading.series).mode,
                                   compute_point(run, reading.series, measurement->size),
                                   plan.reuse.front());
      }
      file.append(rows);
    }
  });
  return run;
}

ExitCode run_blob(const BlobFlags& flags) {
  require_named_output(flags.directory);
  Plan common = common_plan(flags);
  RunControl run_control;
  const SignalHandler stop_on_signal(run_control);
  BenchmarkRunner runner(flags.blas);
  const RunHeader header = runner.prepare(common);
  mention_missing_gpu(header);
  if (const auto& gpu = header.taken.machine.gpu) {
    common.modes = {TransferMode::once, TransferMode::always};
    if (gpu->unified_unavailable.empty()) {
      common.modes.push_back(TransferMode::unified);
    } else {
      print_diagnostic("there will be no unified rows: " + gpu->unified_unavailable);
    }
  }

  ExportResult empty_files;
  for (const gpu_blob::FileSpec& file_spec : gpu_blob::get_file_specs())
    empty_files.files[file_spec.file] = gpu_blob::heading;
  const auto format_provenance = [&header](Outcome outcome) {
    return gpu_blob::provenance_text(header, HostMemoryKind::pinned,
                                     header.taken.machine.blas.threads, outcome);
  };
  // The outcome is `interrupted` until the last file is complete, since the process may be killed.
  empty_files.files[std::string(gpu_blob::provenance_file)] =
      format_provenance(Outcome::interrupted);
  write_export(empty_files, flags.directory, flags.overwrite);
  print_result(printable(format_caption(header)) + '\n');
  for (const std::string& caveat : format_baseline_caveats(header))
    print_result(printable(caveat) + '\n');

  bool all_passed = true;
  for (const gpu_blob::FileSpec& file_spec : gpu_blob::get_file_specs()) {
    Plan plan = common;
    plan.workloads = {file_spec.problem.workload};
    plan.precisions = {file_spec.problem.precision};
    plan.shapes = {file_spec.problem.shape.text()};
    // In GPU-BLOB's shapes the size is a multiple of d.
    plan.sizes.low *= file_spec.problem.shape.size_at_least(1).value();
    if (plan.sizes.low > plan.sizes.high) continue;
    const Run run = fill_sheet(file_spec, plan, flags.directory, runner, run_control);
    print_result(threshold_table(run) + format_diagnostics(run));
    if (run.end()->outcome != Outcome::complete) return exit_after(run);
    all_passed &= !run.has_failed_check();
  }
  replace_file(std::filesystem::path(flags.directory) / gpu_blob::provenance_file,
               format_provenance(Outcome::complete));
  print_result(std::format("\nThe results are in {}\n", printable(flags.directory)));
  if (!all_passed) throw MeasurementError("some results were wrong; their rows were left out");
  return ExitCode::done;
}

}  // namespace

CommandHandler declare_blob(CLI::App& app) {
  auto flags = std::make_shared<BlobFlags>();
  declare_text(app, "-i,--iterations", flags->iterations, "N", "Calls made on the same data");
  declare_text(app, "-s,--start_dimension", flags->start, "N", "The first d");
  declare_text(app, "-d,--dimension_limit", flags->limit, "N",
               "The limit of the largest dimension");
  declare_text(app, "-o,--output_dir", flags->directory, "FOLDER", "Where the 28 files go");
  app.add_flag("--no_cpu", flags->no_cpu, "Measure only the GPU");
  app.add_flag("--no_gpu", flags->no_gpu, "Measure only the CPU");
  app.add_flag("--overwrite", flags->overwrite, "Replace files that exist");
  declare_blas(app, flags->blas);
  return [flags] { return run_blob(*flags); };
}

}  // namespace breakeven::cli
