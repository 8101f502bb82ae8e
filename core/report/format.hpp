#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/analysis/comparison.hpp"
#include "core/model/run.hpp"
#include "core/model/threshold.hpp"
#include "core/workloads/workload.hpp"

/// Text formatting shared by the CLI and the GUI. Results are plain text and may contain strings
/// from user files.
namespace breakeven {

/// "DGEMM"
std::string format_routine(const Problem& problem);
/// "GFLOP/s" or "ns per matrix"
std::string format_unit(const Workload& workload, Unit unit);
/// "2.6e-04"
std::string format_relative_error(double value);
/// "DGEMM d,d,d", then any options.
std::string format_problem(const Problem& problem);
/// "CPU, 16 threads" or "GPU once, pinned, reuse 8 (recorded)"
std::string format_series(const Series& series);
/// "83 (80-88)", "at or below 16", "stay on the CPU" or "undecided"
std::string format_threshold(const Threshold& threshold);
/// Additional remarks, such as earlier size ranges in which the GPU is faster; often empty.
std::string format_threshold_remarks(const Threshold& threshold);
/// One label for a series in two runs; names both if `before` and `after` differ.
std::string format_series_pair(Series before, Series after);
/// "3 series faster, 2 the same; 1 threshold moved"
std::string format_change_counts(const Comparison& comparison);
/// "slower: 1.30x the time (1.21-1.40) at 128-1024" or "fails its check"
std::string format_change(const SeriesChange& change);
/// "MOVED from 83 (80-88) to 104 (99-110)"; empty unless both runs have the threshold.
std::string format_threshold_change(const SeriesChange& change);
/// "1 thread" or "4 threads"
std::string format_count(std::int64_t count, std::string_view noun);
/// "128x128x128"
std::string format_dims(const Dims& dims);

/// One line that names the hardware and the date, and the recording if the run used one.
std::string format_caption(const RunHeader& header);
/// Every known property of `machine`, as a label and a value.
std::vector<std::pair<std::string, std::string>> list_properties(const MachineInfo& machine);

struct PropertyDifference {
  std::string label;
  std::string before;  ///< Empty if not known.
  std::string after;
};

/// The properties in which two machines differ.
std::vector<PropertyDifference> list_differences(const MachineInfo& before,
                                                 const MachineInfo& after);
/// Differences in the program and, if both runs describe their machine, in the machine properties.
std::vector<PropertyDifference> list_differences(const Provenance& before, const Provenance& after);

}  // namespace breakeven
