#include "core/io/gpu_blob/export.hpp"

#include <format>
#include <map>
#include <set>

#include "core/analysis/points.hpp"
#include "core/io/run_file.hpp"
#include "core/model/error.hpp"
#include "core/report/format.hpp"

namespace breakeven::gpu_blob {
namespace {

/// The parameters shared by the files of one output directory.
struct ExportGroup {
  std::int64_t reuse = 0;
  HostMemoryKind host = HostMemoryKind::pinned;
  int threads = 0;

  bool matches(const Series& series) const {
    return series.reuse.value_or(reuse) == reuse && series.host.value_or(host) == host &&
           (series.on_gpu() || series.threads == threads);
  }
};

const FileSpec* find_file_spec(const Series& series) {
  if (device_of(series.mode) == nullptr || series.cold || !series.options.empty() ||
      series.impl != Implementation::library)
    return nullptr;
  const auto found = std::ranges::find_if(get_file_specs(), [&series](const FileSpec& file_spec) {
    return file_spec.problem == series.problem;
  });
  return found == get_file_specs().end() ? nullptr : &*found;
}

void add_directory(const Run& run, const ExportGroup& setting, const std::string& directory,
                   ExportResult& result) {
  std::map<const FileSpec*, std::map<std::pair<std::int64_t, TransferMode>, std::string>> lines;
  for (SeriesId id = 0; id < run.header().series.size(); ++id) {
    const Series& series = run.series(id);
    const FileSpec* file_spec = find_file_spec(series);
    if (file_spec == nullptr || !setting.matches(series)) continue;
    for (const Point& point : compute_points(run, id))
      lines[file_spec][{point.size, series.mode}] =
          row_text(*file_spec, series.mode, point, setting.reuse);
  }
  for (const auto& [file_spec, rows] : lines) {
    std::string& text = result.files[directory + file_spec->file] = heading;
    for (const auto& [key, line] : rows) text += line;
  }
  if (!lines.empty() && run.header().taken.program != gpu_blob_program) {
    result.files[directory + std::string(provenance_file)] =
        provenance_text(run.header(), setting.host, setting.threads, run.get_outcome());
  }
}

}  // namespace

std::string row_text(const FileSpec& file_spec, TransferMode mode, const Point& point,
                     std::int64_t iterations) {
  if (point.check == VerificationStatus::failed) return {};
  return std::format("{},{},{},{},{},{:.3f},{},{:.5f},{:.3f}\n", device_of(mode)->in_file,
                     file_spec.kernel, point.dims[0], point.dims[1],
                     point.dims.size() > 2 ? point.dims[2] : 0, point.work.bytes / 1024, iterations,
                     point.seconds * static_cast<double>(iterations), point.gflops());
}

std::string provenance_text(const RunHeader& header, HostMemoryKind host, int threads,
                            Outcome outcome) {
  return serialize_header(
             {.plan = {.hosts = {host}, .threads = std::vector(threads > 0 ? 1 : 0, threads)},
              .taken = header.taken,
              .recorded = header.recorded}) +
         serialize_event(RunEnd{outcome});
}

ExportResult export_run(const Run& run) {
  const Plan& plan = run.header().plan;
  ExportResult result{.warnings = format_caveats(run)};
  std::vector<std::string> left_out;
  std::set<int> thread_counts;
  for (const Series& series : run.header().series) {
    if (!series.on_gpu()) thread_counts.insert(series.threads);
    if (find_file_spec(series) == nullptr)
      left_out.push_back(format_problem(series.problem) + ", " + format_series(series));
  }
  if (!left_out.empty())
    result.warnings.push_back(std::format("The format cannot hold {} series, such as {}.",
                                          left_out.size(), left_out.front()));
  if (thread_counts.empty()) thread_counts.insert(0);
  const bool is_one_directory = plan.reuse.size() * plan.hosts.size() * thread_counts.size() == 1;
  for (const std::int64_t reuse : plan.reuse) {
    for (const HostMemoryKind host : plan.hosts) {
      for (const int threads : thread_counts) {
        add_directory(run, {reuse, host, threads},
                      is_one_directory
                          ? ""
                          : std::format("reuse-{}_{}_threads-{}/", reuse, get_name(host), threads),
                      result);
      }
    }
  }
  if (result.files.empty()) {
    throw InputError(
        "GPU-BLOB's files hold only its own shapes and modes, without options, and this run has "
        "none of those; export it as csv");
  }
  return result;
}

}  // namespace breakeven::gpu_blob
