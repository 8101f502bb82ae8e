#include "gui/runs/replay.hpp"

#include <map>
#include <thread>

#include "core/model/error.hpp"
#include "core/planning/plan_expansion.hpp"
#include "core/report/format.hpp"

namespace breakeven::gui {
namespace {

/// Maps the id of each recorded series that the plan selects to its id in the excerpt.
std::map<SeriesId, SeriesId> pickSeries(const Run& recording, RunHeader& header) {
  const std::vector<Series>& recorded = recording.header().series;
  std::map<SeriesId, SeriesId> indices;
  header.series.clear();
  const bool anyThreads = header.plan.threads.empty();
  for (Series requested : expand_series(header.plan, 1)) {
    const auto found = std::ranges::find_if(recorded, [&](Series series) {
      if (anyThreads) series.threads = requested.threads;
      series.origin = requested.origin;
      return series == requested;
    });
    if (found == recorded.end()) {
      if (anyThreads) requested.threads = 0;
      throw InputError("the recording does not hold " + format_problem(requested.problem) + " as " +
                       format_series(requested));
    }
    indices[found - recorded.begin()] = header.series.size();
    header.series.push_back(*found);
  }
  return indices;
}

}  // namespace

EventSource replaying(std::function<Run()> load, double speed) {
  return [load = std::move(load), speed](EventPublisher& feed) {
    using Seconds = std::chrono::duration<double>;
    const Run run = load();
    feed.begin(Run(run.header()));
    const auto start = std::chrono::steady_clock::now();
    const auto played = [&] {
      return speed *
             Seconds(std::chrono::steady_clock::now() - start - feed.runControl().paused_time())
                 .count();
    };
    for (const Event& event : run.events()) {
      const auto* measurement = std::get_if<Measurement>(&event);
      // Poll directly: RunControl also waits for an idle GUI, but a replay takes no samples.
      while (
          !feed.runControl().stopped() &&
          (feed.runControl().paused() || (measurement != nullptr && played() < measurement->at))) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
      }
      if (feed.runControl().stopped()) return feed.add(RunEnd{Outcome::interrupted, played()});
      if (measurement != nullptr && run.seconds() > 0) {
        feed.add(Progress{measurement->at / run.seconds(),
                          (run.seconds() - measurement->at) / speed, "replaying"});
      }
      feed.add(event);
    }
  };
}

Run makeExcerpt(const Run& recording, const Plan& plan, double seconds) {
  RunHeader header = recording.header();
  header.plan = plan;
  header.plan.sizes = {std::max(plan.sizes.low, recording.header().plan.sizes.low),
                       std::min(plan.sizes.high, recording.header().plan.sizes.high)};
  const std::map<SeriesId, SeriesId> indices = pickSeries(recording, header);
  std::vector<Measurement> measurements;
  for (const Event& event : recording.events()) {
    const auto* measurement = std::get_if<Measurement>(&event);
    if (measurement == nullptr || measurement->size < plan.sizes.low ||
        measurement->size > plan.sizes.high)
      continue;
    Measurement part{measurement->size, measurement->pass};
    for (const SeriesSamples& reading : measurement->readings) {
      if (!indices.contains(reading.series)) continue;
      part.readings.push_back(reading);
      part.readings.back().series = indices.at(reading.series);
    }
    if (!part.readings.empty()) measurements.push_back(std::move(part));
  }
  if (measurements.empty())
    throw InputError("the recording holds no size in " + to_text(plan.sizes));
  Run excerpt(std::move(header));
  double at = 0;
  for (Measurement& measurement : measurements) {
    measurement.at = at += seconds / static_cast<double>(measurements.size());
    excerpt.add(std::move(measurement));
  }
  excerpt.add(RunEnd{Outcome::complete, at});
  return excerpt;
}

}  // namespace breakeven::gui
