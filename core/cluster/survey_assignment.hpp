#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/device_location.hpp"
#include "core/model/run.hpp"

/// Assignment of a survey's devices to ranks.
namespace breakeven {

/// The node name and the visible GPUs that a rank reports.
struct RankInventory {
  std::string node;
  std::vector<std::string> gpus;  ///< PCI addresses, by the rank's device index.
};

struct SurveyAssignment {
  DeviceLocation member;
  Plan plan;
  std::optional<RunHeader> header;  ///< Set once the rank has prepared its run.
  SeriesId first_series = 0;        ///< Index of its first series in the survey.
};

/// The assignments of each rank. Each GPU is assigned to exactly one of the ranks to which it is
/// visible, and a rank without a GPU measures only its CPU. `nodes` is `JobInfo::nodes`.
std::vector<std::vector<SurveyAssignment>> assign_devices(const Plan& plan,
                                                          const std::vector<RankInventory>& ranks,
                                                          const std::vector<int>& nodes);

/// The survey run of all `assignments` that have a header, with a note for each machine property in
/// which they differ. At least one must have a header. Throws InputError if the survey exceeds
/// `limits::series`.
Run survey_of(const Plan& plan, std::vector<std::vector<SurveyAssignment>>& assignments);

}  // namespace breakeven
