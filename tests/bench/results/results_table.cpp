#include "tests/bench/results/results_table.hpp"

#include <algorithm>
#include <cstdio>
#include <format>
#include <iostream>

#include "core/analysis/statistics.hpp"

namespace breakeven::bench {
namespace {

bool none_missed = true;

}  // namespace

void print_heading(std::string_view name, std::string_view method) {
  std::cout << std::format(
      "\n### {}\n\n{}\n\n| Measure | Figure | Baseline | Target | Met |\n|---|---|---|---|---|\n",
      name, method);
}

void score(std::string_view what, std::string_view figure, std::string_view baseline,
           std::string_view target, bool met) {
  relay(std::format("| {} | {} | {} | {} | {} |\n", what, figure, baseline, target,
                    met ? "yes" : "**no**"),
        met);
}

void mention(std::string_view what, std::string_view figure, std::string_view baseline) {
  relay(std::format("| {} | {} | {} | | |\n", what, figure, baseline), true);
}

void relay(std::string_view rows, bool met) {
  none_missed &= met;
  std::cout << rows;
  std::fflush(stdout);
}

bool all_met() { return none_missed; }

bool is_settled(std::vector<double> ratios, std::size_t min_count, double width) {
  std::ranges::sort(ratios);
  return ratios.size() >= min_count &&
         median_interval(ratios).high - median_interval(ratios).low < width;
}

}  // namespace breakeven::bench
