#pragma once

#include <string_view>
#include <vector>

#include "core/workloads/comm/comm_benchmark.hpp"

/// A communication run's plan is a Plan whose workloads are patterns. Its options are `ranks`,
/// `payload`, and either `style` and `pair`, or `benchmarks`, a list as in an EPCC input file.
namespace breakeven {

/// The default plan, which covers all patterns.
Plan comm_plan();

/// Parses an input file of the EPCC suite. Throws an InputError that names the invalid line. If
/// `rank_count` is set, the ranks in the file are validated against it.
Plan parse_epcc_input(std::string_view text, std::optional<int> rank_count = {});

/// The plan's benchmarks, with negative ranks not yet resolved. Throws InputError.
std::vector<CommBenchmark> chosen_benchmarks(const Plan& plan);

int get_rank_count(const Plan& plan);

/// Throws InputError if `plan` is invalid or its rank count is too small for its benchmarks.
std::vector<Series> comm_series(const Plan& plan, int default_threads);
std::vector<Problem> comm_problems(const Plan& plan);

/// Converts a searched range to the list `low`, 2 * `low`, 4 * `low`, ... Returns others unchanged.
SizeSpec make_doubling_sizes(SizeSpec sizes);

}  // namespace breakeven
