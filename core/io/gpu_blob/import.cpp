#include "core/io/gpu_blob/import.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <set>
#include <tuple>

#include "core/model/error.hpp"
#include "core/util/limits.hpp"

namespace breakeven::gpu_blob {
namespace {

using SeriesKey = std::tuple<const FileSpec*, TransferMode, std::int64_t>;

SeriesKey make_series_key(const Row& row) {
  return {row.file_spec, row.mode, depends_on_reuse(row.mode) ? row.iterations : 0};
}

template <class T>
void add_once(std::vector<T>& values, const T& value) {
  if (!std::ranges::contains(values, value)) values.push_back(value);
}

Series series_for(const SeriesKey& curve, const std::optional<RunHeader>& source) {
  const auto& [file_spec, mode, reuse] = curve;
  Series series{.problem = file_spec->problem,
                .mode = mode,
                .origin = source ? DataSource::measured : DataSource::imported};
  if (depends_on_host(mode))
    series.host = source ? source->plan.hosts.front() : HostMemoryKind::pinned;
  if (reuse > 0) series.reuse = reuse;
  if (source && mode == TransferMode::cpu && !source->plan.threads.empty())
    series.threads = source->plan.threads.front();
  if (source && source->recorded && series.on_gpu()) series.origin = DataSource::recorded;
  return series;
}

/// A plan that would measure the same points.
Plan plan_for(const std::vector<Series>& all, const std::vector<Row>& rows) {
  Plan plan{.workloads = {},
            .precisions = {},
            .shapes = {},
            .sizes = {limits::dimension, 1, 1},
            .reuse = {},
            .cpu = false,
            .one_sample = true};
  for (const Series& series : all) {
    add_once(plan.workloads, series.problem.workload);
    add_once(plan.precisions, series.problem.precision);
    add_once(plan.shapes, series.problem.shape.text());
    if (series.on_gpu()) add_once(plan.modes, series.mode);
    if (series.host) plan.hosts = {*series.host};
    plan.cpu |= !series.on_gpu();
  }
  plan.gpu = !plan.modes.empty();
  std::set<std::int64_t> reuse;
  for (const Row& row : rows) {
    plan.sizes.low = std::min(plan.sizes.low, row.size);
    plan.sizes.high = std::max(plan.sizes.high, row.size);
    reuse.insert(row.iterations);
  }
  plan.reuse.assign(reuse.begin(), reuse.end());
  return plan;
}

}  // namespace

bool ImportedRows::complements(const ImportedRows& other) const {
  if (source.has_value() != other.source.has_value()) return false;
  if (source && source->taken.machine.cpu != other.source->taken.machine.cpu) return false;
  std::set<SeriesKey> curves;
  for (const Row& row : rows) curves.insert(make_series_key(row));
  return std::ranges::none_of(
      other.rows, [&curves](const Row& row) { return curves.contains(make_series_key(row)); });
}

std::set<std::int64_t> ImportedRows::get_iteration_counts() const {
  std::set<std::int64_t> counts;
  for (const Row& row : rows) counts.insert(row.iterations);
  return counts;
}

void ImportedRows::merge(const ImportedRows& other) {
  rows.insert(rows.end(), other.rows.begin(), other.rows.end());
  notes.insert(notes.end(), other.notes.begin(), other.notes.end());
  if (other.outcome != Outcome::complete) outcome = other.outcome;
  if (source && other.source && other.source->taken.machine.gpu)
    source->taken.machine.gpu = other.source->taken.machine.gpu;
}

Run run_from(const ImportedRows& batch) {
  if (batch.rows.empty()) throw InputError("the files hold no measurements");
  std::map<SeriesKey, SeriesId> ids;
  for (const Row& row : batch.rows) ids[make_series_key(row)];
  if (std::ssize(ids) > limits::series)
    throw InputError(std::format("a run has at most {} series", limits::series));
  RunHeader header =
      batch.source.value_or(RunHeader{.taken = {.program = std::string(gpu_blob_program)}});
  for (auto& [curve, id] : ids) {
    id = header.series.size();
    header.series.push_back(series_for(curve, batch.source));
  }
  header.plan = plan_for(header.series, batch.rows);

  Run run(std::move(header));
  for (const std::string& note : batch.notes) run.add(RunNote{note});
  std::vector<const Row*> rows;
  rows.reserve(batch.rows.size());
  for (const Row& row : batch.rows) rows.push_back(&row);
  const auto point_of = [](const Row* row) { return std::pair(row->file_spec, row->size); };
  std::ranges::stable_sort(rows, {}, point_of);
  std::vector<int> repeats(ids.size());
  for (auto next = rows.begin(); next != rows.end();) {
    std::vector<Measurement> passes;
    for (const auto point = point_of(*next); next != rows.end() && point_of(*next) == point;
         ++next) {
      const SeriesId id = ids.at(make_series_key(**next));
      const int pass = repeats[id]++;
      if (pass == std::ssize(passes)) passes.push_back({point.second, pass});
      passes[pass].readings.push_back({id, {(*next)->seconds}});
    }
    for (const SeriesSamples& reading : passes.front().readings) repeats[reading.series] = 0;
    for (Measurement& measurement : passes) run.add(std::move(measurement));
  }
  run.add(RunEnd{batch.outcome == Outcome::complete ? Outcome::complete : Outcome::interrupted});
  return run;
}

}  // namespace breakeven::gpu_blob
