#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "core/measure/sampler.hpp"

namespace breakeven {

/// Extrapolates a point's measurement time from smaller sizes, and skips points over the budget.
class TimeBudget {
 public:
  explicit TimeBudget(Sampler& sampler) : sampler_(sampler) {}

  /// The predicted seconds to measure the point. If no smaller size has been measured, this first
  /// times some smaller sizes.
  double predict(SeriesId id, std::int64_t size);

  /// Unset if the point should be measured.
  std::optional<SkippedPoint> find_skip_reason(SeriesId id, std::int64_t size);

 private:
  struct ReferenceTiming {
    std::int64_t size = 0;
    double seconds = 0;
  };

  std::optional<ReferenceTiming> known_below(SeriesId id, std::int64_t size);
  double scaled(SeriesId id, const ReferenceTiming& known, std::int64_t size) const;
  double flops_per_sample(SeriesId id, std::int64_t size) const;
  bool is_dominated(SeriesId id, std::int64_t size) const;

  Sampler& sampler_;
  std::map<SeriesId, std::optional<ReferenceTiming>> trials_;
};

}  // namespace breakeven
