#include "core/io/fault_campaign_report.hpp"

#include <format>

#include "core/io/json.hpp"
#include "core/report/format.hpp"
#include "core/util/units.hpp"
#include "core/workloads/potrf/potrf.hpp"

namespace breakeven {
namespace {

/// In the order of `potrf::FaultOutcome`.
constexpr std::array outcome_keys{"repaired", "restarted", "harmless", "wrong"};

std::string counted(std::int64_t count, std::string_view thing) {
  return std::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::string_view kind_name(std::optional<potrf::FaultKind> kind) {
  if (!kind) return "any";
  return kind == potrf::FaultKind::storage ? "storage" : "computing";
}

}  // namespace

std::string CampaignReport::caption() const {
  const std::string fault =
      campaign.kind ? std::format("{} fault", kind_name(campaign.kind)) : "fault";
  return std::format("{} with {} each on {}: order {}{}, blocks of {}, verified every {}, seed {}",
                     counted(campaign.runs, "run"), counted(campaign.faults, fault), processor,
                     campaign.faults == 0 ? "up to " : "", campaign.grid.n, campaign.grid.block,
                     campaign.interval == 1 ? "step" : counted(campaign.interval, "step"),
                     campaign.seed);
}

std::vector<std::vector<std::string>> CampaignReport::table() const {
  if (campaign.faults == 0) {
    std::vector<std::vector<std::string>> rows{
        {"Variant", "False alarms", "Wrong", "Worst residual"}};
    for (const potrf::VariantStatistics& statistics : campaign_statistics) {
      rows.push_back({std::string(get_name(potrf::get_implementation(statistics.protection))),
                      std::to_string(statistics.recoveries()),
                      std::to_string(statistics.count(potrf::FaultOutcome::wrong)),
                      std::format("{:.2f} n u", statistics.worst_residual)});
    }
    return rows;
  }
  std::vector<std::vector<std::string>> rows{{"Variant", "Repaired", "Restarted", "Harmless",
                                              "Wrong", "Saved", "Work redone", "Time lost"}};
  const auto harmful = static_cast<double>(potrf::harmful_runs(campaign_statistics));
  for (const potrf::VariantStatistics& statistics : campaign_statistics) {
    auto& row = rows.emplace_back(
        1, std::string(get_name(potrf::get_implementation(statistics.protection))));
    for (const std::int64_t count : statistics.outcome_counts) row.push_back(std::to_string(count));
    // Rounded down, so that 100% means that every harmful run was saved.
    row.push_back(
        harmful == 0
            ? "-"
            : std::format("{:.1f}%",
                          std::floor(1000 * static_cast<double>(statistics.saved) / harmful) / 10));
    const bool has_recovered = statistics.recoveries() > 0;
    row.push_back(has_recovered ? std::format("{:.0f}%", 100 * statistics.redone) : "-");
    const double lost = statistics.recovery_seconds - statistics.seconds_without_recovery;
    row.push_back(has_recovered && statistics.seconds_without_recovery > 0 && lost > 0
                      ? format_seconds(lost)
                      : "-");
  }
  return rows;
}

std::vector<std::string> CampaignReport::legend() const {
  std::vector<std::string> lines{std::format(
      "Wrong: no factor, or a relative residual above {} n u, where u is the unit roundoff.",
      potrf::residual_multiple)};
  if (campaign.faults == 0) return lines;
  lines.emplace_back("Harmless: nothing was noticed, and the factor is right.");
  lines.push_back(std::format(
      "Saved: repaired without a restart, out of the {} that went wrong without protection.",
      counted(potrf::harmful_runs(campaign_statistics), "run")));
  lines.emplace_back(
      "Work redone and time lost: the mean of a run that was repaired or restarted.");
  return lines;
}

bool CampaignReport::has_guarantee_violation() const {
  return campaign_statistics.back().count(potrf::FaultOutcome::wrong) > 0 ||
         (campaign.faults == 0 &&
          std::ranges::any_of(campaign_statistics, [](const potrf::VariantStatistics& statistics) {
            return statistics.recoveries() > 0;
          }));
}

std::string CampaignReport::json() const {
  Json all{{"processor", processor},
           {"size", campaign.grid.n},
           {"block", campaign.grid.block},
           {"interval", campaign.interval},
           {"runs", campaign.runs},
           {"faults", campaign.faults},
           {"kind", kind_name(campaign.kind)},
           {"seed", campaign.seed},
           {"residual_limit", potrf::residual_multiple},
           {"harmful", potrf::harmful_runs(campaign_statistics)}};
  for (const potrf::VariantStatistics& statistics : campaign_statistics) {
    Json entry{{"impl", potrf::get_implementation(statistics.protection)}};
    for (std::size_t i = 0; i < outcome_keys.size(); ++i)
      entry[outcome_keys[i]] = statistics.outcome_counts[i];
    entry.update({{"saved", statistics.saved},
                  {"worst_residual", statistics.worst_residual},
                  {"redone", statistics.redone},
                  {"recovery_seconds", statistics.recovery_seconds},
                  {"calm_seconds", statistics.seconds_without_recovery}});
    all["variants"].push_back(std::move(entry));
  }
  return dump_json(all);
}

CampaignReport CampaignReport::from_json(std::string_view text) {
  return read_json(text, [](const Json& all) {
    CampaignReport report{.campaign = {.grid = {all.at("size"), all.at("block")},
                                       .interval = all.at("interval"),
                                       .runs = all.at("runs"),
                                       .faults = all.at("faults"),
                                       .seed = all.at("seed")},
                          .processor = all.at("processor")};
    for (const auto kind : {potrf::FaultKind::storage, potrf::FaultKind::computing}) {
      if (all.at("kind").get<std::string>() == kind_name(kind)) report.campaign.kind = kind;
    }
    for (std::size_t i = 0; i < report.campaign_statistics.size(); ++i) {
      const Json& entry = all.at("variants").at(i);
      potrf::VariantStatistics& statistics =
          report.campaign_statistics[i] = {.protection = potrf::protections[i],
                                           .saved = entry.at("saved"),
                                           .worst_residual = entry.at("worst_residual"),
                                           .redone = entry.at("redone"),
                                           .recovery_seconds = entry.at("recovery_seconds"),
                                           .seconds_without_recovery = entry.at("calm_seconds")};
      for (std::size_t k = 0; k < outcome_keys.size(); ++k)
        statistics.outcome_counts[k] = entry.at(outcome_keys[k]);
    }
    return report;
  });
}

}  // namespace breakeven
