#pragma once

#include <string>
#include <vector>

#include "core/analysis/outliers.hpp"
#include "core/analysis/style_crossovers.hpp"

/// Text formatting for communication runs and surveys.
namespace breakeven {

/// "Xeon 8480 (Open MPI v4.1.6, 8 ranks on 2 nodes)"
std::string format_job(const MachineInfo& machine);
/// "pingpong between ranks 0 and 1, 4 threads each"
std::string format_pattern(const Problem& problem);
/// "multiple"
std::string format_style(const Series& series);
/// "64.0 KiB"
std::string format_message_size(const Problem& problem, std::int64_t size);
/// "multiple overtakes masteronly at 64.0 KiB (32.0 KiB to 128 KiB), and leads up to 1.00 MiB"
std::string format_style_crossover(const RunHeader& header, const StyleCrossover& lead);

/// "DGEMM d,d,d, GPU once, pinned, reuse 8"
std::string format_peer_group(const PeerGroup& peer_group);
/// "n017 (rank 3) takes 1.42x as long as the median at size 2048 of DGEMM d,d,d, CPU"
std::string format_outlier(const std::vector<PeerGroup>& peer_groups, const Outlier& outlier);
/// "Slower than the rest beyond noise: none of 1000 ranks and 2 of 4000 cards"
std::string format_survey_summary(const std::vector<PeerGroup>& peer_groups);

}  // namespace breakeven
