#include "core/measure/eta_estimator.hpp"

#include <algorithm>

namespace breakeven {

void EtaEstimator::expect(std::size_t problem_index, std::int64_t size,
                          const OperationCounts& work) {
  problems_[problem_index].left[size] = work;
}

void EtaEstimator::record(std::size_t problem_index, std::int64_t size, double seconds,
                          double cpu_seconds) {
  ProblemProgress& entry = problems_[problem_index];
  const OperationCounts work = entry.left.extract(size).mapped();
  if (seconds <= 0) return;
  fixed_ = std::min(fixed_, seconds);
  if (work.bytes > max_bytes_) {
    max_bytes_ = work.bytes;
    per_byte_ = std::max(0.0, seconds - cpu_seconds - fixed_) / work.bytes;
  }
  if (size > entry.largest) {
    entry.largest = size;
    entry.per_flop = cpu_seconds / std::max(1.0, work.effort());
  }
}

double EtaEstimator::seconds_left(double longest) const {
  if (std::isinf(fixed_)) return 0;
  double total = 0;
  // A problem without measurements uses the `per_flop` of the preceding problem.
  double per_flop = 0;
  for (const auto& [id, progress] : problems_) {
    if (progress.largest > 0) per_flop = progress.per_flop;
    for (const auto& [size, work] : progress.left) {
      total += std::min(longest, fixed_ + per_flop * work.effort() + per_byte_ * work.bytes);
    }
  }
  return total;
}

}  // namespace breakeven
