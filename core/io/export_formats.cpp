#include "core/io/export_formats.hpp"

#include <array>
#include <format>
#include <set>

#include "core/analysis/points.hpp"
#include "core/host/file_io.hpp"
#include "core/io/csv.hpp"
#include "core/io/data_format.hpp"
#include "core/io/gpu_blob/export.hpp"
#include "core/io/gpu_blob/format.hpp"
#include "core/io/offload_header.hpp"
#include "core/model/error.hpp"
#include "core/report/caveats.hpp"
#include "core/report/format.hpp"
#include "core/util/strings.hpp"
#include "core/workloads/comm/comm_benchmark.hpp"

namespace breakeven {
namespace {

namespace fs = std::filesystem;

std::string series_cells(const Series& series) {
  std::vector<std::string> options;
  for (const Options& some : {series.problem.options, series.options}) {
    for (const auto& [name, value] : some) options.push_back(std::format("{}={}", name, value));
  }
  return std::format("{},{},{},{},{},{},{},{},{},{},{}", series.problem.workload,
                     type_name(series.problem), csv_text(series.problem.shape.text()),
                     csv_text(join(options, " ")), get_name(series.impl), get_name(series.mode),
                     series.host ? get_name(*series.host) : "",
                     series.reuse ? std::to_string(*series.reuse) : "",
                     series.threads > 0 ? std::to_string(series.threads) : "",
                     series.cold ? "cold" : "warm", get_name(series.origin));
}

std::string point_cells(const Point& point) {
  const std::string split = point.split ? std::format("{},{},{}", point.split->upload,
                                                      point.split->compute, point.split->download)
                                        : ",,";
  return std::format("{},{},{},{},{},{},{:.6g},{},{},{}", point.size, format_dims(point.dims),
                     point.work.bytes, point.seconds, point.low, point.high, point.gflops(),
                     point.samples, get_name(point.check), split);
}

ExportResult export_csv(const Run& run) {
  std::string text =
      "workload,precision,shape,options,impl,mode,host,reuse,threads,cache,origin,size,dims,bytes,"
      "seconds,seconds_low,"
      "seconds_high,gflops,samples,check,upload_seconds,compute_seconds,download_seconds,machine,"
      "computed_in,gbs,items,error\n";
  const std::string machine = csv_text(format_caption(run.header()));
  for (SeriesId id = 0; id < run.header().series.size(); ++id) {
    const std::string series = series_cells(run.series(id));
    for (const Point& point : compute_points(run, id))
      text += std::format("{},{},{},{},{:.6g},{},{}\n", series, point_cells(point), machine,
                          type_name(run.series(id).computed()),
                          point.work.in(Unit::gigabytes, point.seconds), point.work.items,
                          point.error ? std::format("{}", *point.error) : "");
  }
  return {.files = {{"", std::move(text)}}, .warnings = format_caveats(run)};
}

void require_replaceable(const std::filesystem::path& path, std::string_view text) {
  const DataFormat existing = detect_data_format(read_file_prefix(path, format_prefix_bytes));
  if (existing != DataFormat::none && existing != detect_data_format(text)) {
    throw InputError(
        std::format("{} holds measurements, which an export does not replace; choose another name",
                    path.string()));
  }
}

/// A directory of GPU-BLOB files is read as one run, of the machine that its provenance file names.
void require_no_other_run(const ExportResult& what, const fs::path& root,
                          const fs::path& subdirectory) {
  const auto provenance = what.files.find(subdirectory / gpu_blob::provenance_file);
  if (provenance != what.files.end() &&
      read_file_prefix(root / provenance->first, provenance->second.size() + 1) ==
          provenance->second)
    return;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(root / subdirectory, ignored)) {
    const fs::path& file = entry.path();
    if (what.files.contains(subdirectory / file.filename())) continue;
    if (file.filename() == gpu_blob::provenance_file ||
        detect_data_format(read_file_prefix(file, format_prefix_bytes)) == DataFormat::gpu_blob) {
      throw InputError(
          std::format("{} belongs to another run and would be read as part of this one; choose an "
                      "empty directory",
                      file.string()));
    }
  }
}

}  // namespace

std::span<const ExportFormat> export_formats() {
  static constexpr auto all = std::to_array<ExportFormat>({
      {"csv", "csv", "One file with a row for each point", export_csv},
      {"gpu-blob", "", "A folder of files as GPU-BLOB writes them", gpu_blob::export_run},
      {"header", "h", "A C and C++ header with a function should_offload", export_header},
      {"scilib", "sh", "SCILIB-Accel's mode and size limit, as lines for a shell", export_scilib},
  });
  return all;
}

void write_export(const ExportResult& what, const std::filesystem::path& path, bool overwrite) {
  const auto path_of = [&path](const std::string& name) {
    return name.empty() ? path : path / name;
  };
  const bool is_directory = !what.files.contains("");
  if (fs::exists(path) && fs::is_directory(path) != is_directory) {
    throw InputError(std::format("{} is {}a directory, and this format is written to a {}",
                                 path.string(), is_directory ? "not " : "",
                                 is_directory ? "directory" : "file"));
  }
  std::set<fs::path> subdirectories;
  for (const auto& [name, text] : what.files) {
    require_replaceable(path_of(name), text);
    if (!overwrite && fs::is_regular_file(path_of(name))) {
      throw InputError(std::format("{} exists already; choose another place, or ask to overwrite",
                                   path_of(name).string()));
    }
    if (is_directory) subdirectories.insert(fs::path(name).parent_path());
  }
  for (const fs::path& subdirectory : subdirectories)
    require_no_other_run(what, path, subdirectory);
  for (const auto& [name, text] : what.files) {
    // A failure to create the directory is reported by the file write below.
    if (std::error_code ignored; !name.empty())
      std::filesystem::create_directories(path_of(name).parent_path(), ignored);
    replace_file(path_of(name), text);
  }
}

}  // namespace breakeven
