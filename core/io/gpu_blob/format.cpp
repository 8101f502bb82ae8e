#include "core/io/gpu_blob/format.hpp"

#include <format>

#include "core/workloads/routine_names.hpp"

namespace breakeven::gpu_blob {
namespace {

struct Suffix {
  const char* workload;
  const char* shape;
  const char* text;
};

constexpr auto suffixes = std::to_array<Suffix>({
    {"gemm", "d,d,d", "square_square_M=N=K"},
    {"gemm", "16d,16d,d", "tall-thin_short-wide_M=N_M=16K"},
    {"gemm", "d,d,32", "tall-thin_short-wide_M=N_K=32"},
    {"gemm", "d,d,16d", "short-wide_tall-thin_M=N_K=16M"},
    {"gemm", "32,32,d", "short-wide_tall-thin_M=N=32_K"},
    {"gemm", "16d,d,d", "tall-thin_square_K=N_M=16K"},
    {"gemm", "d,32,32", "tall-thin_square_K=N=32_M"},
    {"gemm", "d,16d,d", "square_short-wide_M=K_N=16K"},
    {"gemm", "32,d,32", "square_short-wide_M=K=32_N"},
    {"gemv", "d,d", "square_vector_M=N"},
    {"gemv", "16d,d", "tall-thin_vector_M=16N"},
    {"gemv", "d,32", "tall-thin_vector_M_N=32"},
    {"gemv", "d,16d", "short-wide_vector_N=16M"},
    {"gemv", "32,d", "short-wide_vector_M=32_N"},
});

}  // namespace

const DeviceName* device_of(TransferMode mode) {
  const auto* found = std::ranges::find_if(
      devices, [mode](const DeviceName& device) { return device.mode == mode; });
  return found == devices.end() ? nullptr : found;
}

std::span<const FileSpec> get_file_specs() {
  static const std::vector<FileSpec> all = [] {
    std::vector<FileSpec> made;
    for (const std::string_view workload : {"gemm", "gemv"}) {
      for (const Precision precision : {Precision::fp32, Precision::fp64}) {
        for (const Suffix& suffix : suffixes) {
          if (suffix.workload != workload) continue;
          const Problem problem{suffix.workload, precision, Shape(suffix.shape)};
          const std::string kernel = get_routine_identifier(problem);
          made.push_back({problem, kernel, std::format("{}_{}.csv", kernel, suffix.text)});
        }
      }
    }
    return made;
  }();
  return all;
}

}  // namespace breakeven::gpu_blob
