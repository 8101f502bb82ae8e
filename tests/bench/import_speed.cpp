
#include <format>

#include "core/io/gpu_blob/export.hpp"
#include "core/io/run_loader.hpp"
#include "core/measure/hardware/executor.hpp"
#include "core/planning/size_grid.hpp"
#include "core/util/units.hpp"
#include "core/workloads/workload.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/support/process.hpp"

namespace breakeven::bench {
namespace {

/// The minimum of three times to load 28 files with synthetic results for sizes up to `top`.
double seconds_to_open(std::int64_t top) {
  const test::TemporaryDirectory directory;
  for (const gpu_blob::FileSpec& file_spec : gpu_blob::get_file_specs()) {
    std::string text(gpu_blob::heading);
    for (const std::int64_t size : compute_size_grid(file_spec.problem.shape, {1, top, 1})) {
      const Point point{.size = size,
                        .dims = file_spec.problem.shape.dims(size),
                        .seconds = 1e-4,
                        .work = compute_operation_counts({file_spec.problem, size})};
      for (const TransferMode mode : {TransferMode::cpu, TransferMode::once, TransferMode::always})
        text += gpu_blob::row_text(file_spec, mode, point, 8);
    }
    directory.write(file_spec.file, text);
  }
  double minimum = HUGE_VAL;
  for (int i = 0; i < 3; ++i)
    minimum =
        std::min(minimum, measure_duration([&directory] { open_run(directory / ""); }).count());
  return minimum;
}

}  // namespace

void import_speed() {
  const double defaults = seconds_to_open(1024);
  const double tenfold = seconds_to_open(10240);
  score("GPU-BLOB's 28 files, d to 1024", format_seconds(defaults), "", "0.3 s", defaults <= 0.3);
  score("Ten times the rows",
        std::format("{}: {:.1f}x", format_seconds(tenfold), tenfold / defaults),
        format_seconds(defaults), "about 10x", tenfold / defaults <= 13);
}

}  // namespace breakeven::bench
