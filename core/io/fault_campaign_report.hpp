#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/workloads/potrf/fault_campaign.hpp"

namespace breakeven {

/// A fault-injection campaign with its results, formatted for the CLI and the GUI.
struct CampaignReport {
  potrf::Campaign campaign;  ///< `runs` is the number of completed runs.
  std::string processor;
  potrf::CampaignStatistics campaign_statistics;

  /// One sentence that states the campaign's parameters.
  std::string caption() const;
  /// The column headings, then one row for each ABFT variant.
  std::vector<std::vector<std::string>> table() const;
  /// Sentences that define the column headings.
  std::vector<std::string> legend() const;
  /// Whether `abft-enhanced` returned a wrong factor, or any variant had a false positive.
  bool has_guarantee_violation() const;

  std::string json() const;
  /// Throws InputError.
  static CampaignReport from_json(std::string_view text);
};

}  // namespace breakeven
