#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "core/model/series.hpp"

/// The CSV files of GPU-BLOB, the GPU BLAS Offload Benchmark.
namespace breakeven::gpu_blob {

inline constexpr std::string_view heading =
    "Device,Kernel,M,N,K,Total Problem Size (KiB),Iterations,Total Seconds,GFLOP/s\n";

/// Written next to exported CSV files, to record the program and the machine that measured them.
inline constexpr std::string_view provenance_file = "breakeven.json";

struct DeviceName {
  TransferMode mode;
  std::string_view in_file;
  std::string_view in_table;
};

/// In GPU-BLOB's row order.
inline constexpr auto devices = std::to_array<DeviceName>({
    {TransferMode::cpu, "cpu", "CPU"},
    {TransferMode::once, "gpu_offloadOnce", "GPU (Offload Once)"},
    {TransferMode::always, "gpu_offloadAlways", "GPU (Offload Always)"},
    {TransferMode::unified, "gpu_unified", "GPU (Unified Memory)"},
});

/// Null for a mode that GPU-BLOB does not have.
const DeviceName* device_of(TransferMode mode);

/// One of GPU-BLOB's 28 output files.
struct FileSpec {
  Problem problem;
  std::string kernel;  ///< "dgemm"
  std::string file;
};

std::span<const FileSpec> get_file_specs();

}  // namespace breakeven::gpu_blob
