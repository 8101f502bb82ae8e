
#include <algorithm>
#include <format>
#include <memory>

#include "core/analysis/comparison.hpp"
#include "core/cli/commands.hpp"
#include "core/cli/text_table.hpp"
#include "core/io/json.hpp"
#include "core/io/json_report.hpp"
#include "core/io/run_loader.hpp"
#include "core/report/caveats.hpp"
#include "core/report/format.hpp"
#include "core/workloads/option_spec.hpp"

namespace breakeven::cli {
namespace {

Json comparison_json(const Run& before, const Run& after, const Comparison& comparison) {
  Json json{{"before", before.header().taken}, {"after", after.header().taken}};
  for (const auto& [key, run] : {std::pair{"before", &before}, {"after", &after}}) {
    json[key].update({{"caption", format_caption(run->header())},
                      {"outcome", run->get_outcome()},
                      {"caveats", format_caveats(*run)}});
  }
  for (const char* list : {"differences", "series", "only_before", "only_after"})
    json[list] = Json::array();
  for (const auto& [label, old, now] :
       list_differences(before.header().taken, after.header().taken)) {
    json["differences"].push_back({{"fact", label}, {"before", old}, {"after", now}});
  }
  for (const SeriesChange& change : comparison.changes) {
    Json entry = after.series(change.after);
    entry.update(
        {{"origin_before", before.series(change.before).origin},
         {"change", get_name(change.change)},
         {"speedup", change.speedup},
         {"speedup_low", change.speedup_low},
         {"speedup_high", change.speedup_high},
         {"faster_elsewhere", change.is_faster_elsewhere},
         {"from", change.sizes.from},
         {"to", change.sizes.to},
         {"newly_fails", change.newly_fails},
         {"threshold_moved", change.threshold_moved},
         {"threshold_before",
          change.threshold_before ? threshold_json(before, *change.threshold_before) : Json()},
         {"threshold_after",
          change.threshold_after ? threshold_json(after, *change.threshold_after) : Json()}});
    json["series"].push_back(std::move(entry));
  }
  for (const SeriesId id : comparison.only_before) json["only_before"].push_back(before.series(id));
  for (const SeriesId id : comparison.only_after) json["only_after"].push_back(after.series(id));
  return json;
}

std::string comparison_text(const Run& before, const Run& after, const Comparison& comparison) {
  TextTable runs("<<");
  runs.add({"Before", format_caption(before.header())});
  runs.add({"After", format_caption(after.header())});

  TextTable info("<<<");
  info.add({"Differs", "Before", "After"});
  for (const auto& [label, old, now] :
       list_differences(before.header().taken, after.header().taken)) {
    info.add({label, old.empty() ? "-" : old, now.empty() ? "-" : now});
  }

  TextTable series("<<<<");
  series.add({"Problem", "Series", "After", "Threshold"});
  for (const SeriesChange& change : comparison.changes) {
    series.add({format_problem(after.series(change.after).problem),
                format_series_pair(before.series(change.before), after.series(change.after)),
                format_change(change), format_threshold_change(change)});
  }
  std::string text =
      std::format("{}\n{}{}\nAfter: {}.\n", runs.text(), info.rows() > 1 ? info.text() + '\n' : "",
                  series.text(), format_change_counts(comparison));
  if (const std::size_t left = comparison.only_before.size(), added = comparison.only_after.size();
      left + added > 0) {
    text += std::format("Not compared: {} series only before, {} only after. --json lists them.\n",
                        left, added);
  }
  for (const auto& [label, run] : {std::pair{"Before", &before}, {"After", &after}}) {
    for (const std::string& caveat : format_caveats(*run))
      text += std::format("{}: {}\n", label, printable(caveat));
  }
  return text;
}

}  // namespace

CommandHandler declare_compare(CLI::App& app) {
  struct Flags {
    std::string before;
    std::string after;
    std::string tolerance = std::format("{}", 100 * default_tolerance);
    bool json = false;
    bool strict = false;
  };
  auto flags = std::make_shared<Flags>();
  app.add_option("before", flags->before, "A run file, or GPU-BLOB's file or folder")
      ->required()
      ->type_name("RUN");
  app.add_option("after", flags->after, "Likewise")->required()->type_name("RUN");
  declare_text(app, "--tolerance", flags->tolerance, "PERCENT",
               "The largest change that counts as the same");
  app.add_flag(
      "--fail-on-regression", flags->strict,
      "Exit with 1 if a series is slower or newly fails its check, or the later run is incomplete");
  app.add_flag("--json", flags->json, "Print one JSON object");
  return [flags] {
    const double tolerance = parse_number("the tolerance", flags->tolerance) / 100;
    if (tolerance < 0) throw InputError("the tolerance must not be negative");
    const Run before = open_run(flags->before);
    const Run after = open_run(flags->after);
    const Comparison comparison = compare(before, after, tolerance);
    if (comparison.changes.empty()) throw InputError("the runs have no series and size in common");
    print_result(flags->json ? dump_json(comparison_json(before, after, comparison)) + '\n'
                             : comparison_text(before, after, comparison));
    const auto regressions =
        std::ranges::count_if(comparison.changes, std::mem_fn(&SeriesChange::is_regression));
    if (flags->strict && regressions > 0)
      throw MeasurementError(
          std::format("{} of {} series regressed", regressions, comparison.changes.size()));
    if (flags->strict && after.get_outcome() != Outcome::complete)
      throw MeasurementError(
          std::format("{} is incomplete, so a regression is not ruled out", flags->after));
    return ExitCode::done;
  };
}

}  // namespace breakeven::cli
