#include "core/measure/refinement.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "core/analysis/thresholds.hpp"
#include "core/measure/size_selection.hpp"

namespace breakeven {
namespace {

constexpr int max_extra_passes = 3;
constexpr int max_measurements_per_pass = 3;
constexpr double min_allowance = 0.008;
constexpr double grid_share = 1.0 / 24;

struct PassBudget {
  int pass = 0;
  double allowance = 0;  ///< Seconds for non-essential size requests.
  bool may_add = false;  ///< Whether non-essential requests may add new sizes.
};

/// Refines one series pair, and updates its speed-up estimates after each measurement.
class Refiner {
 public:
  Refiner(Sampler& sampler, const SeriesPair& series_pair)
      : sampler_(sampler), series_pair_(series_pair) {}

  double grid_seconds() const { return series_pair_.grid_seconds; }

  /// Updates the baseline and the estimates from the run. Returns whether any size request remains.
  bool is_open(bool essentials_only) {
    const auto baseline = series_pair_.baseline ? series_pair_.baseline
                                                : find_baseline(run(), series_pair_.candidate);
    if (!baseline) return false;
    if (baseline_ != baseline)
      speedups_ = estimate_speedups(run(), series_pair_.candidate, *baseline);
    std::erase_if(speedups_,
                  [this](const SpeedupEstimate& margin) { return margin.size > series_pair_.top; });
    baseline_ = baseline;
    repeat_counts_.clear();
    return next_size(!essentials_only, false).has_value();
  }

  /// Whether the pair is finished as soon as its crossovers have `min_passes` passes.
  bool only_confirms() const {
    return std::ranges::all_of(get_size_requests(), [this](const SizeRequest& request) {
      return request.is_new ? !can_add(request.size) : request.essential;
    });
  }

  void run_pass(const PassBudget& turn) {
    const double start = sampler_.now();
    const double budget = run().header().plan.budget;
    while (const auto size = next_size(sampler_.now() - start < turn.allowance, turn.may_add)) {
      if (sampler_.now() - start > budget) break;
      ++repeat_counts_[*size];
      sampler_.measure_point(std::array{*baseline_, series_pair_.candidate}, *size, turn.pass);
      update_margin(*size);
    }
  }

 private:
  const Run& run() const { return sampler_.run(); }

  std::vector<SizeRequest> get_size_requests() const {
    return select_sizes(speedups_, run().series(series_pair_.candidate).problem.shape);
  }

  /// The first essential request not yet measured in this pass, or else the first of the requests
  /// with the fewest measurements in this pass.
  std::optional<std::int64_t> next_size(bool has_time, bool may_add) {
    std::optional<std::int64_t> best;
    int min_count = has_time ? max_measurements_per_pass : 0;
    for (const SizeRequest& request : get_size_requests()) {
      if (request.is_new && !(can_add(request.size) && (request.essential || may_add))) continue;
      const int measurements = repeat_counts_[request.size];
      if (request.essential && measurements == 0) return request.size;
      if (measurements < min_count) {
        min_count = measurements;
        best = request.size;
      }
    }
    return best;
  }

  /// A size that gave no estimate, because it failed verification or was skipped, is not retried.
  bool can_add(std::int64_t size) const {
    return run().header().plan.sizes.searched() &&
           !run().measurements(series_pair_.candidate).contains(size) &&
           !run().skips(series_pair_.candidate).contains(size);
  }

  void update_margin(std::int64_t size) {
    const auto margin = estimate_speedup(run(), series_pair_.candidate, *baseline_, size);
    if (!margin) return;
    const auto index = std::ranges::partition_point(
        speedups_, [size](const SpeedupEstimate& other) { return other.size < size; });
    if (index != speedups_.end() && index->size == size) {
      *index = *margin;
    } else {
      speedups_.insert(index, *margin);
    }
  }

  Sampler& sampler_;
  SeriesPair series_pair_;
  std::optional<SeriesId> baseline_;
  std::vector<SpeedupEstimate> speedups_;
  std::map<std::int64_t, int> repeat_counts_;  ///< In this pass.
};

}  // namespace

double pass_estimate(std::size_t series_pairs) {
  return series_pairs == 0
             ? 0
             : std::max(pass_spacing, min_allowance * static_cast<double>(series_pairs));
}

void refine(Sampler& sampler, const std::vector<SeriesPair>& series_pairs, int passes,
            const std::function<void(double)>& report) {
  std::vector<Refiner> refiners;
  refiners.reserve(series_pairs.size());
  for (const SeriesPair& series_pair : series_pairs) refiners.emplace_back(sampler, series_pair);

  const int first_pass = sampler.run().last_pass() + 1;
  double last_start = sampler.now() - pass_spacing / 2;
  for (int done = 0; done < passes + max_extra_passes; ++done) {
    const int left = passes - done;
    std::vector<Refiner*> open;
    for (Refiner& refiner : refiners) {
      if (refiner.is_open(left <= 0)) open.push_back(&refiner);
    }
    if (open.empty()) return;
    sampler.wait_until(last_start + pass_spacing);
    const double pass_seconds = std::max(pass_estimate(open.size()), sampler.now() - last_start);
    last_start = sampler.now();

    const int passes_ahead = std::max(
        1, std::ranges::all_of(open, &Refiner::only_confirms) ? min_passes - 1 - done : left);
    const double allowance =
        std::max(min_allowance, pass_spacing / static_cast<double>(open.size()));
    for (double turns = 0; Refiner* refiner : open) {
      const double spent = sampler.now() - last_start;
      const double at_this_pace = spent * static_cast<double>(open.size()) / ++turns;
      report(passes_ahead * std::max(pass_seconds, done == 0 ? at_this_pace : spent) - spent);
      refiner->run_pass(
          {.pass = first_pass + done,
           .allowance = left > 0 ? allowance + grid_share * refiner->grid_seconds() : 0,
           .may_add = left >= min_passes});
    }
  }
}

}  // namespace breakeven
