#pragma once

#include <string_view>
#include <vector>

/// Prints the benchmark's results as Markdown tables.
namespace breakeven::bench {

void print_heading(std::string_view name, std::string_view method);

/// Prints a result with its baseline and its target, and records a failure if `met` is false.
void score(std::string_view what, std::string_view figure, std::string_view baseline,
           std::string_view target, bool met);
/// Prints a result that has no target.
void mention(std::string_view what, std::string_view figure, std::string_view baseline = {});
/// Forwards the `rows` that another program printed.
void relay(std::string_view rows, bool met);

bool all_met();

/// Whether there are at least `min_count` ratios, and the confidence interval of their median is
/// within `width`.
bool is_settled(std::vector<double> ratios, std::size_t min_count, double width);

}  // namespace breakeven::bench
