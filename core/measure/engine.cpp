#include "core/measure/engine.hpp"

#include <algorithm>
#include <array>

#include "core/analysis/points.hpp"
#include "core/measure/eta_estimator.hpp"
#include "core/measure/refinement.hpp"
#include "core/measure/size_selection.hpp"
#include "core/measure/time_budget.hpp"
#include "core/model/error.hpp"
#include "core/planning/size_grid.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {
namespace {

constexpr int refinement_sizes = 17;
/// The coarse grids omit slower points, so that the curves appear quickly.
constexpr double early_seconds = 0.1;
constexpr double progress_interval = 0.1;

class Engine {
 public:
  Engine(Sampler& sampler, const SweepStrategy& strategy,
         const std::optional<RefinementRange>& refinement_range)
      : sampler_(sampler),
        strategy_(strategy),
        budget_(sampler),
        is_refinement_(refinement_range.has_value()),
        passes_(refinement_range ? min_passes + 1 : std::max(0, plan().passes - run().last_pass())),
        start_(sampler.now()) {
    const SizeSpec sizes = strategy.get_grid_sizes(plan());
    for (const std::vector<SeriesId>& ids : run().series_by_problem()) {
      const Problem& problem = run().series(ids.front()).problem;
      if (refinement_range && refinement_range->problem != problem) continue;
      sweeps_.push_back({ids, refinement_range
                                  ? sizes_across(problem.shape, refinement_range->low,
                                                 refinement_range->high, refinement_sizes)
                                  : compute_size_grid(problem.shape, sizes)});
      for (const std::int64_t size : sweeps_.back().sizes) {
        if (!missing(sweeps_.back(), size).empty()) {
          forecast_.expect(sweeps_.size() - 1, size, compute_operation_counts({problem, size}));
        }
      }
    }
  }

  void measure() {
    // Measure coarse grids of all problems before any full grid.
    for (const std::size_t strides : {6U, 12U}) {
      for (std::size_t sweep = 0; sweep < sweeps_.size(); ++sweep)
        measure_coarse_grid(sweep, strides);
    }
    for (std::size_t sweep = 0; sweep < sweeps_.size(); ++sweep) {
      for (const std::int64_t size : sweeps_[sweep].sizes) measure_size(sweep, size);
    }
    if (plan().one_sample || plan().passes == 0) return;
    strategy_.repeat_grid(sampler_, sweeps_, passes_, [this](double left) {
      report("Measuring the curves again", [left] { return left; });
    });
    refine(sampler_, strategy_.select_series_pairs(run(), sweeps_), passes_,
           [this](double left) { report("Refining the crossings", [left] { return left; }); });
  }

 private:
  const Run& run() const { return sampler_.run(); }
  const Plan& plan() const { return run().header().plan; }

  std::vector<SeriesId> missing(const SizeSweep& sweep, std::int64_t size) const {
    std::vector<SeriesId> ids = sweep.ids;
    std::erase_if(ids, [&](SeriesId id) {
      return run().measurements(id).contains(size) || run().skips(id).contains(size);
    });
    return ids;
  }

  /// Measures about `strides` evenly spaced sizes of sweep `index`, up to the first slow one.
  void measure_coarse_grid(std::size_t index, std::size_t strides) {
    const SizeSweep& sweep = sweeps_[index];
    // A short sweep needs no coarse grid, and single samples are replicates of their neighbors only
    // if measured in order.
    if (sweep.sizes.size() <= strides || plan().one_sample) return;
    for (std::size_t i = 0; i <= strides; ++i) {
      const std::int64_t size = sweep.sizes[i * (sweep.sizes.size() - 1) / strides];
      double seconds = 0;
      for (const SeriesId id : missing(sweep, size)) seconds += budget_.predict(id, size);
      if (seconds > std::min(early_seconds, plan().budget / 10)) return;
      measure_size(index, size);
    }
  }

  void measure_size(std::size_t index, std::int64_t size) {
    SizeSweep& sweep = sweeps_[index];
    if (missing(sweep, size).empty()) return;
    // The budget does not apply to sizes that the user specified.
    if (is_refinement_ || (plan().sizes.searched() && sweep.sizes.size() > 1)) {
      for (const SeriesId id : missing(sweep, size)) {
        if (const auto skip = budget_.find_skip_reason(id, size)) sampler_.publish(*skip);
      }
    }
    // Include series already measured at `size`, since only samples of one measurement are paired.
    std::vector<SeriesId> ids = sweep.ids;
    std::erase_if(ids, [&](SeriesId id) { return run().skips(id).contains(size); });
    const double start = sampler_.now();
    sampler_.measure_point(ids, size, is_refinement_ ? run().last_pass() : 0);
    const double seconds = sampler_.now() - start;
    sweep.seconds += seconds;
    bool measured = false;
    double cpu_seconds = 0;
    for (const SeriesId id : ids) {
      if (!run().measurements(id).contains(size)) continue;
      measured = true;
      if (run().series(id).on_gpu()) continue;
      const Point point = compute_point(run(), id, size);
      cpu_seconds += static_cast<double>((point.samples + 2) * run().series(id).reuse.value_or(1)) *
                     point.seconds;
    }
    forecast_.record(index, size, measured ? seconds : 0, cpu_seconds);
    report("Measuring the curves", [this] {
      const double longest = plan().sizes.searched() ? plan().budget : HUGE_VAL;
      const double left = forecast_.seconds_left(longest);
      return left + passes_ * strategy_.estimate_pass_seconds(run(), sweeps_,
                                                              sampler_.now() - start_ + left);
    });
  }

  template <class SecondsLeft>
  void report(const char* stage, SecondsLeft seconds_left) {
    const double now = sampler_.now();
    if (now < next_report_) return;
    next_report_ = now + progress_interval;
    const double left = std::max(0.0, seconds_left());
    fraction_ = std::max(
        fraction_, std::min(0.99, (now - start_) / (now - start_ + left + progress_interval)));
    sampler_.publish(Progress{fraction_, left, stage});
  }

  Sampler& sampler_;
  const SweepStrategy& strategy_;
  TimeBudget budget_;
  EtaEstimator forecast_;
  std::vector<SizeSweep> sweeps_;
  bool is_refinement_;
  int passes_;
  double start_;
  double next_report_ = 0;
  double fraction_ = 0;
};

}  // namespace

void run_engine(Run run, BenchmarkTarget& target, RunControl& run_control, const EventSink& sink,
                const std::optional<RefinementRange>& refinement_range,
                const SweepStrategy& strategy) {
  bool in_sink = false;
  const EventSink watched_sink = [&](const Event& event) {
    in_sink = true;
    sink(event);
    in_sink = false;
  };
  Sampler sampler(std::move(run), target, run_control, watched_sink);
  RunEnd end;
  try {
    Engine(sampler, strategy, refinement_range).measure();
  } catch (const StopRequested&) {
    end.outcome = Outcome::interrupted;
  } catch (const MeasurementError& failure) {
    if (in_sink) throw;
    end = {.outcome = Outcome::failed,
           .reason = failure.what(),
           .gpu_lost = dynamic_cast<const DeviceLostError*>(&failure) != nullptr};
  }
  end.at = sampler.now();
  sampler.publish(end);
}

}  // namespace breakeven
