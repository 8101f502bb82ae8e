#pragma once

#include <string>
#include <vector>

#include "core/model/run.hpp"

/// The conditions under which a run's results are valid, as sentences. Every output that draws a
/// conclusion from a run shows them.
namespace breakeven {

/// The value of OPENBLAS_CORETYPE that the CPU's timings depend on; empty if none.
std::string find_assumed_coretype(const MachineInfo& machine);

/// How the CPU baseline differs from a program's default BLAS kernel, or from using all cores.
std::vector<std::string> format_baseline_caveats(const RunHeader& header);

/// The baseline caveats, plus one if the run is incomplete.
std::vector<std::string> format_caveats(const Run& run);

/// A hint to try FP32, for when the verdict on `problem` is `stay`. Empty unless `problem` is in
/// FP64 and the GPU has a low FP64 rate.
std::string format_fp64_hint(const RunHeader& header, const Problem& problem);

}  // namespace breakeven
