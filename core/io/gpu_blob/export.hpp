#pragma once

#include <cstdint>
#include <string>

#include "core/io/export_formats.hpp"
#include "core/io/gpu_blob/format.hpp"
#include "core/model/point.hpp"

namespace breakeven::gpu_blob {

/// The CSV row of `point`; empty if it failed verification.
std::string row_text(const FileSpec& file_spec, TransferMode mode, const Point& point,
                     std::int64_t iterations);

/// The contents of `provenance_file`, for results measured with `host` memory and `threads`
/// threads.
std::string provenance_text(const RunHeader& header, HostMemoryKind host, int threads,
                            Outcome outcome);

/// One file for each GPU-BLOB problem in `run`. If the run has several values of reuse, host memory
/// or threads, each combination gets a directory. Throws InputError if the format can represent no
/// series.
ExportResult export_run(const Run& run);

}  // namespace breakeven::gpu_blob
