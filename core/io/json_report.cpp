#include "core/io/json_report.hpp"

#include <algorithm>
#include <format>

#include "core/analysis/outliers.hpp"
#include "core/analysis/points.hpp"
#include "core/analysis/style_crossovers.hpp"
#include "core/analysis/thresholds.hpp"
#include "core/report/caveats.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {
namespace {

Json axes_of(const RunHeader& header, const Series& series) {
  const MachineInfo& machine =
      (series.origin == DataSource::recorded ? *header.recorded : header.taken).machine;
  const bool has_gpu = series.on_gpu() && machine.gpu;
  Json axes = series;
  axes["library"] = has_gpu ? machine.gpu->library : series.on_gpu() ? "" : machine.blas.library;
  const Workload& workload = find_workload(series.problem.workload);
  const std::string_view other = series.on_gpu() ? workload.gpu_library : workload.cpu_library;
  if (!other.empty()) axes["library"] = other;
  if (series.impl != Implementation::library) axes["library"] = "Breakeven";
  axes["device"] = has_gpu ? Json(machine.gpu->device) : Json();
  return axes;
}

/// The axes of `series`, once for each reuse and host memory value that it applies to.
std::vector<Json> spellings_of(const RunHeader& header, const Series& series) {
  const Json axes = axes_of(header, series);
  const bool any_host = series.mode == TransferMode::resident;
  std::vector<Json> all;
  for (const Json& host : any_host ? Json(header.plan.hosts) : Json::array({axes["host"]})) {
    for (const std::int64_t reuse : series.reuse ? std::vector{*series.reuse} : header.plan.reuse) {
      Json spelling = axes;
      spelling["host"] = host;
      spelling["reuse"] = reuse;
      if (!std::ranges::contains(all, spelling)) all.push_back(std::move(spelling));
    }
  }
  return all;
}

Json point_json(const Point& point) {
  Json json{{"size", point.size},        {"dims", point.dims},         {"seconds", point.seconds},
            {"seconds_low", point.low},  {"seconds_high", point.high}, {"gflops", point.gflops()},
            {"samples", point.samples},  {"flops", point.work.flops},  {"bytes", point.work.bytes},
            {"items", point.work.items}, {"check", point.check}};
  json["gbs"] = point.work.in(Unit::gigabytes, point.seconds);
  if (point.error) json["error"] = *point.error;
  if (point.gpu_state) json["card"] = *point.gpu_state;
  if (point.stall_count > 0) json["stalls"] = point.stall_count;
  if (point.contention > 0) json["contention"] = point.contention;
  if (!point.fault.empty()) json["fault"] = point.fault;
  if (const auto& split = point.split) {
    json["split"] = {
        {"upload", split->upload}, {"compute", split->compute}, {"download", split->download}};
  }
  return json;
}

void add_survey(const Run& run, Json& summary) {
  const std::vector<PeerGroup> peer_groups = group_peers(run);
  for (const char* key : {"spread", "outliers"}) summary[key] = Json::array();
  for (const PeerGroup& peer_group : peer_groups) {
    summary["spread"].push_back({{"series", peer_group.series},
                                 {"size", peer_group.size},
                                 {"members", peer_group.peers.size()},
                                 {"fastest", peer_group.fastest},
                                 {"median", peer_group.median},
                                 {"slowest", peer_group.slowest},
                                 {"judged", peer_group.is_judged}});
  }
  for (const auto& [peer_group, peer] : list_outliers(peer_groups)) {
    const DeviceLocation& member = peer.member;
    summary["outliers"].push_back({{"node", member.node},
                                   {"rank", member.rank},
                                   {"card", member.gpu.empty() ? Json() : Json(member.gpu)},
                                   {"series", peer_groups[peer_group].series},
                                   {"size", peer.size},
                                   {"seconds", peer.seconds},
                                   {"slowdown", peer.slowdown},
                                   {"limit", peer.limit}});
  }
}

Json summary_json(const Run& run) {
  const RunHeader& header = run.header();
  return {{"machine", header.taken.machine},
          {"started", header.taken.started},
          {"program", header.taken.program},
          {"recorded", or_null(header.recorded)},
          {"plan", header.plan},
          {"outcome", run.get_outcome()},
          {"notes", run.notes()},
          {"caveats", format_caveats(run)}};
}

using Entries = std::vector<Json>;

Entries point_entries(const Run& run, SeriesId id) {
  Entries entries;
  for (const Point& point : compute_points(run, id)) entries.push_back(point_json(point));
  return entries;
}

Entries threshold_entries(const Run& run, SeriesId id) {
  Entries entries;
  if (const auto threshold = compute_threshold(run, id))
    entries.push_back(threshold_json(run, *threshold));
  for (const auto& [threshold, overtakes] :
       find_style_crossovers(run, run.get_problem_series(id))) {
    if (threshold.candidate == id)
      entries.emplace_back(threshold_json(run, threshold))["overtakes"] = overtakes;
  }
  return entries;
}

Entries skip_entries(const Run& run, SeriesId id) {
  Entries entries;
  for (const auto& [size, skip] : run.skips(id))
    entries.push_back({{"size", size}, {"cause", skip.cause}, {"reason", skip.reason}});
  return entries;
}

/// `object` serialized without its braces, so that objects can be concatenated without copying.
std::string members_of(const Json& object) {
  const std::string text = dump_json(object);
  return text.substr(1, text.size() - 2);
}

/// Writes the entries of every series, each prefixed with the series' axes, without the array
/// brackets.
void write_entries(std::span<const Run> runs, Entries (*entries_of)(const Run&, SeriesId),
                   const std::function<void(std::string_view)>& write) {
  const char* separator = "";
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Run& run = runs[index];
    const std::string which_run = runs.size() > 1 ? std::format(R"(,"run":{})", index) : "";
    for (SeriesId id = 0; id < run.header().series.size(); ++id) {
      std::vector<std::string> spellings;
      for (const Json& axes : spellings_of(run.header(), run.series(id)))
        spellings.push_back(members_of(axes));
      std::string text;
      for (const Json& entry : entries_of(run, id)) {
        const std::string members = members_of(entry);
        for (const std::string& axes : spellings)
          text +=
              std::format("{}{{{},{}{}}}", std::exchange(separator, ","), axes, members, which_run);
      }
      write(text);
    }
  }
}

}  // namespace

Json threshold_json(const Run& run, const Threshold& threshold) {
  const auto if_offload = [&](std::int64_t size) {
    return threshold.verdict == Verdict::offload ? Json(size) : Json();
  };
  Json earlier = Json::array();
  for (const SizeRange& size_range : threshold.earlier)
    earlier.push_back({{"from", size_range.from}, {"to", size_range.to}});
  return {{"verdict", threshold.verdict},
          {"size", if_offload(threshold.size)},
          {"low", if_offload(threshold.low)},
          {"high", if_offload(threshold.high)},
          {"at_or_below", threshold.at_or_below},
          {"earlier", earlier},
          {"bimodal", threshold.has_bimodal_timings},
          {"top", threshold.top},
          {"top_speedup", threshold.top_speedup},
          {"extrapolated_to", or_null(threshold.extrapolated_to)},
          {"baseline", axes_of(run.header(), run.series(threshold.baseline))}};
}

void write_report_json(std::span<const Run> runs,
                       const std::function<void(std::string_view)>& write) {
  Json summaries = Json::array();
  for (const Run& run : runs) {
    summaries.push_back(summary_json(run));
    if (is_survey(run.header())) add_survey(run, summaries.back());
  }
  Json head = summaries.front();
  if (runs.size() > 1) head["runs"] = std::move(summaries);
  write('{' + members_of(head) + R"(,"points":[)");
  write_entries(runs, point_entries, write);
  write(R"(],"thresholds":[)");
  write_entries(runs, threshold_entries, write);
  write(R"(],"skipped":[)");
  write_entries(runs, skip_entries, write);
  write("]}\n");
}

}  // namespace breakeven
