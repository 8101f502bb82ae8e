#include "core/analysis/style_crossovers.hpp"

#include <algorithm>

#include "core/analysis/thresholds.hpp"
#include "core/workloads/comm/comm_benchmark.hpp"

namespace breakeven {
namespace {

void add_leads(const Run& run, SeriesId ahead, SeriesId behind, std::vector<Threshold>& leads) {
  std::vector<SpeedupEstimate> speedups = estimate_speedups(run, ahead, behind);
  if (speedups.empty()) return;
  const Shape& shape = run.series(ahead).problem.shape;
  const Threshold whole = estimate_threshold(speedups, shape);
  std::vector<SizeRange> size_ranges = whole.earlier;
  if (whole.verdict == Verdict::offload) size_ranges.push_back({whole.size, whole.top});
  for (; !size_ranges.empty(); size_ranges.pop_back()) {
    std::erase_if(speedups, [&](const SpeedupEstimate& margin) {
      return margin.size > size_ranges.back().to;
    });
    Threshold& lead = leads.emplace_back(estimate_threshold(speedups, shape));
    lead.candidate = ahead;
    lead.baseline = behind;
    lead.earlier.clear();
  }
}

}  // namespace

std::vector<StyleCrossover> find_style_crossovers(const Run& run,
                                                  const std::vector<SeriesId>& problem_series) {
  std::vector<StyleCrossover> all;
  if (!is_communication(run.series(problem_series.front()).problem)) return all;
  const auto on_device = [&run](SeriesId id) {
    return uses_gpu(get_comm_benchmark(run.series(id)).style);
  };
  // A file can hold more series than there are styles.
  const std::size_t count = std::min(problem_series.size(), terms<CommStyle>().size());
  for (std::size_t later = 1; later < count; ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      if (on_device(problem_series[later]) != on_device(problem_series[earlier])) continue;
      std::vector<Threshold> leads;
      add_leads(run, problem_series[later], problem_series[earlier], leads);
      add_leads(run, problem_series[earlier], problem_series[later], leads);
      std::ranges::sort(leads,
                        [](const Threshold& a, const Threshold& b) { return a.top < b.top; });
      for (std::size_t i = 0; i < leads.size(); ++i)
        all.push_back({leads[i], i > 0 && leads[i - 1].candidate != leads[i].candidate});
    }
  }
  return all;
}

}  // namespace breakeven
