#include "core/cli/text_report.hpp"

#include <algorithm>
#include <format>
#include <limits>
#include <map>
#include <set>

#include "core/analysis/points.hpp"
#include "core/analysis/thresholds.hpp"
#include "core/cli/cluster_report.hpp"
#include "core/cli/text_table.hpp"
#include "core/model/device_location.hpp"
#include "core/planning/run_kind.hpp"
#include "core/report/caveats.hpp"
#include "core/report/format.hpp"
#include "core/util/parallel_for.hpp"
#include "core/util/units.hpp"
#include "core/workloads/comm/comm_benchmark.hpp"

namespace breakeven::cli {
namespace {

constexpr std::size_t few_sizes = 12;

std::string kibibytes(const Point& point) { return format_number(point.work.bytes / 1024); }

const Workload& workload_of(const Series& series) { return find_workload(series.problem.workload); }

std::string unit_of(const Series& series) {
  return format_unit(workload_of(series), workload_of(series).unit);
}

std::string speed_of(const Series& series, std::int64_t size, double seconds) {
  return format_number(
      compute_operation_counts(series, size).in(workload_of(series).unit, seconds));
}

/// Throttling affects a threshold only at the sizes that determine it.
bool rests_on_throttled_points(const Run& run, const Threshold& threshold) {
  const bool offload = threshold.verdict == Verdict::offload;
  const Run::MeasurementsBySize& measurements = run.measurements(threshold.candidate);
  return std::any_of(measurements.lower_bound(offload ? threshold.low : threshold.top),
                     measurements.upper_bound(offload ? threshold.high : threshold.top),
                     [&](const auto& size_entry) {
                       const auto state =
                           find_gpu_state(run, threshold.candidate, size_entry.first);
                       return state && state->throttled;
                     });
}

TextTable::Row threshold_row(const Run& run, const Threshold& threshold, bool with_error) {
  const Series& series = run.series(threshold.candidate);
  const auto [gpu, cpu] = find_deciding_points(run, threshold);
  const Series& baseline = run.series(threshold.baseline);
  TextTable::Row row{
      format_problem(series.problem),
      format_series(series),
      format_threshold(threshold),
      format_dims(gpu.dims),
      kibibytes(gpu),
      speed_of(series, gpu.size, gpu.seconds),
      speed_of(baseline, gpu.size, cpu.seconds) + (baseline.fallback ? " (FP32)" : "")};
  if (with_error) row.push_back(gpu.error ? format_relative_error(*gpu.error) : "");
  std::string remarks = format_threshold_remarks(threshold);
  if (rests_on_throttled_points(run, threshold))
    remarks += remarks.empty() ? "card throttled" : "; card throttled";
  row.push_back(remarks);
  return row;
}

/// Whether the run uses a reduced precision, in which case the tables show the error too.
bool trades_precision(const Run& run) {
  return std::ranges::any_of(run.header().plan.precisions, is_reduced);
}

/// Empty if the run has no thresholds.
std::string thresholds_text(const Run& run) {
  const bool with_error = trades_precision(run);
  std::vector<TextTable::Row> rows(run.header().series.size());
  parallel_for_each_index(rows.size(), [&](SeriesId id) {
    if (!run.series(id).problem.shape.varies()) return;
    if (const auto threshold = compute_threshold(run, id))
      rows[id] = threshold_row(run, *threshold, with_error);
  });
  TextTable table(with_error ? "<<<<>>>><" : "<<<<>>><");
  const Series* previous = nullptr;
  for (SeriesId id = 0; id < rows.size(); ++id) {
    TextTable::Row& row = rows[id];
    if (row.empty()) continue;
    const Series& series = run.series(id);
    if (previous == nullptr || unit_of(*previous) != unit_of(series)) {
      TextTable::Row heading{"Problem",
                             "Series",
                             "Offload from (95%)",
                             "Dimensions",
                             "KiB",
                             "GPU " + unit_of(series),
                             "CPU " + unit_of(series)};
      if (with_error) heading.emplace_back("GPU error");
      table.add(std::move(heading));
    }
    if (previous != nullptr && previous->problem == series.problem) row.front().clear();
    previous = &series;
    table.add(std::move(row));
  }
  if (previous == nullptr) return {};
  return std::format(
      "\n{}Rates are those of the first size measured from the threshold on, or else the "
      "largest.\n",
      table.text());
}

std::string points_text(const Run& run, const std::vector<SeriesId>& problem_series) {
  const bool with_error = trades_precision(run);
  std::map<std::int64_t, TextTable::Row> rows;
  TextTable::Row heading{"Size", "Dimensions", "KiB"};
  for (const SeriesId id : problem_series) {
    if (run.measurements(id).empty()) continue;
    for (const Point& point : compute_points(run, id)) {
      TextTable::Row& row =
          rows.try_emplace(point.size,
                           TextTable::Row{std::to_string(point.size), format_dims(point.dims), ""})
              .first->second;
      // The last series has the problem's own precision, which the CPU may lack.
      row[2] = kibibytes(point);
      row.resize(heading.size(), "-");
      const std::string error =
          with_error && point.error ? ", " + format_relative_error(*point.error) : "";
      row.push_back(point.check == VerificationStatus::failed
                        ? "FAILED"
                        : std::format("{} ({}{})",
                                      speed_of(run.series(id), point.size, point.seconds),
                                      format_seconds(point.seconds), error));
    }
    heading.push_back(format_series(run.series(id)));
  }
  if (rows.empty()) return {};
  TextTable table(std::string(heading.size(), '>'));
  table.add(heading);
  for (auto& [size, row] : rows) table.add(std::move(row));
  const Series& first = run.series(problem_series.front());
  return std::format("\n{}: {} (time per call{})\n{}", format_problem(first.problem),
                     unit_of(first), with_error ? ", relative error" : "", table.text());
}

/// A problem with fixed dimensions has no threshold, so this lists each series' time and verdict.
std::string case_text(const Run& run, const std::vector<SeriesId>& problem_series) {
  const Series& first = run.series(problem_series.front());
  const bool with_error = trades_precision(run);
  TextTable table("<>>><>");
  TextTable::Row heading{"",         "Per call",      unit_of(first),
                         "Speed-up", "Verdict (95%)", with_error ? "Error" : ""};
  std::vector<TextTable::Row> rows;
  double bytes = 0;
  for (const SeriesId id : problem_series) {
    for (const Point& point : compute_points(run, id)) {
      bytes = point.work.bytes;
      TextTable::Row& row = rows.emplace_back(
          TextTable::Row{format_series(run.series(id)), "FAILED", "", "", "", ""});
      if (point.check == VerificationStatus::failed) continue;
      row[1] = format_seconds(point.seconds);
      row[2] = speed_of(run.series(id), point.size, point.seconds);
      if (const auto threshold = compute_threshold(run, id)) {
        row[3] = format_number(compute_point(run, threshold->baseline, point.size).seconds /
                               point.seconds) +
                 "x";
        row[4] = threshold->verdict == Verdict::offload ? "offload" : format_threshold(*threshold);
      }
      if (with_error && point.error) row[5] = format_relative_error(*point.error);
    }
  }
  if (rows.empty()) return {};
  if (std::ranges::all_of(rows, [](const TextTable::Row& row) { return row[4].empty(); }))
    heading[3] = heading[4] = "";
  table.add(std::move(heading));
  for (TextTable::Row& row : rows) table.add(std::move(row));
  return std::format("\n{}, with {} of operands\n{}", format_problem(first.problem),
                     format_bytes(bytes), table.text("  "));
}

/// A failure, skip or throttling of a series or a problem, and the sizes that it affects.
struct SizeDiagnostic {
  std::set<std::int64_t> sizes;
  std::string reason;  ///< The reason at the first size.

  void add(std::int64_t size, const std::string& why) {
    if (sizes.empty()) reason = why;
    sizes.insert(size);
  }

  std::string line(std::string_view what, const std::string& whom) const {
    if (sizes.empty()) return {};
    const std::string where =
        sizes.size() == 1
            ? std::format("size {}", *sizes.begin())
            : std::format("{} sizes from {} to {}", sizes.size(), *sizes.begin(), *sizes.rbegin());
    return printable(std::format("{} {} at {}: {}", what, whom, where, reason)) + '\n';
  }
};

std::string failures_and_skips_text(const Run& run, SeriesId id) {
  const Series& series = run.series(id);
  const std::string name =
      std::format("{}, {}", format_problem(series.problem), format_series(series));
  SizeDiagnostic failed;
  for (const auto& [size, indices] : run.measurements(id)) {
    if (run.has_failed(id, size)) failed.add(size, compute_point(run, id, size).fault);
  }
  std::string text = failed.line("FAILED", name);
  std::map<SkipCause, SizeDiagnostic> skipped;
  for (const auto& [size, skip] : run.skips(id)) skipped[skip.cause].add(size, skip.reason);
  for (const auto& [cause, diagnostic] : skipped) text += diagnostic.line("Skipped", name);
  return text;
}

/// The series of a problem are interleaved on the same GPU, so each problem gets one line.
std::string format_gpu_states(const Run& run) {
  std::string text;
  std::size_t shared_points = 0;
  for (const std::vector<SeriesId>& problem_series : run.series_by_problem()) {
    SizeDiagnostic throttled;
    auto lowest_mhz = std::numeric_limits<decltype(GpuState::core_mhz)>::max();
    for (const SeriesId id : problem_series) {
      for (const auto& [size, indices] : run.measurements(id)) {
        const GpuState gpu_state = find_gpu_state(run, id, size).value_or(GpuState{});
        if (gpu_state.shared) ++shared_points;
        if (!gpu_state.throttled) continue;
        throttled.sizes.insert(size);
        lowest_mhz = std::min(lowest_mhz, gpu_state.core_mhz);
      }
    }
    throttled.reason = std::format("power or heat held the card as low as {} MHz", lowest_mhz);
    text += throttled.line("Throttled", format_problem(run.series(problem_series.front()).problem));
  }
  if (shared_points > 0)
    text += std::format(
        "Another process had the card open during {} points, and may have slowed them.\n",
        shared_points);
  return text;
}

std::string format_contention(const Run& run) {
  std::set<std::pair<SeriesId, std::int64_t>> points;
  for (const Event& event : run.events()) {
    const auto* measurement = std::get_if<Measurement>(&event);
    if (measurement == nullptr) continue;
    for (const SeriesSamples& reading : measurement->readings) {
      if (reading.contention > 0) points.emplace(reading.series, measurement->size);
    }
  }
  if (points.empty()) return {};
  return std::format(
      "Other work used the CPU during {}. The intervals allow for that; an idle machine gives "
      "narrower ones.\n",
      format_count(std::ssize(points), "point"));
}

std::string ending_text(const Run& run) {
  std::string text;
  for (const std::string& caveat : format_caveats(run)) text += printable(caveat) + '\n';
  return text.empty() ? text : '\n' + text;
}

std::string format_precision_hint(const Run& run) {
  for (SeriesId id = 0; id < run.header().series.size(); ++id) {
    const std::string hint = format_fp64_hint(run.header(), run.series(id).problem);
    if (hint.empty()) continue;
    if (const auto threshold = compute_threshold(run, id);
        threshold && threshold->verdict == Verdict::stay)
      return '\n' + printable(hint) + '\n';
  }
  return {};
}

}  // namespace

std::string format_diagnostics(const Run& run) {
  std::string text;
  for (SeriesId id = 0; id < run.header().series.size(); ++id)
    text += failures_and_skips_text(run, id);
  text += format_gpu_states(run) + format_contention(run);
  for (const std::string& note : run.notes()) text += printable(note) + '\n';
  return text.empty() ? text : '\n' + text;
}

std::string format_report(const Run& run, bool with_points) {
  std::string text = printable(format_caption(run.header())) + '\n';
  const RunKind kind = get_run_kind(run.header());
  if (kind == RunKind::communication)
    return text + comm_text(run, with_points) + format_diagnostics(run) + ending_text(run);
  if (kind == RunKind::survey) {
    for (std::size_t problem_series = 0;
         with_points && problem_series < run.series_by_problem().size(); ++problem_series)
      text += points_text(run, run.series_by_problem()[problem_series]);
    return text + survey_text(run) + format_diagnostics(run) + ending_text(run);
  }
  const std::string thresholds = thresholds_text(run);
  const std::size_t named_sizes = run.header().plan.sizes.list.size();
  for (const std::vector<SeriesId>& problem_series : run.series_by_problem()) {
    if (!run.series(problem_series.front()).problem.shape.varies()) {
      text += case_text(run, problem_series);
    } else if (with_points || thresholds.empty() || (named_sizes > 0 && named_sizes <= few_sizes)) {
      text += points_text(run, problem_series);
    }
  }
  return text + thresholds + format_precision_hint(run) + format_diagnostics(run) +
         ending_text(run);
}

}  // namespace breakeven::cli
