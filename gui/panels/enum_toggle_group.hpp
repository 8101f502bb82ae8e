#pragma once

#include <functional>

#include "core/workloads/workload.hpp"
#include "gui/widgets/toggle_button_group.hpp"

namespace breakeven::gui {

/// Edits one enum list of a Plan, such as `precisions`, restricted to the values that its workloads
/// support.
class EnumToggleGroup : public ToggleButtonGroup {
 public:
  static EnumToggleGroup* ofPrecisions();
  static EnumToggleGroup* ofImpls();
  static EnumToggleGroup* ofModes();
  static EnumToggleGroup* ofHosts();

  /// Shows the values that any of `workloads` supports, and returns their count.
  std::size_t offerFor(const std::vector<std::string>& workloads);
  /// Checks a value for each workload that supports none of the checked ones.
  void completeFor(const std::vector<std::string>& workloads);

  void showPlan(const Plan& plan);
  /// Throws InputError if no value is checked.
  void readInto(Plan& plan) const;

 private:
  using Names = std::vector<std::string>;
  struct Access {
    std::function<Names(const Plan&)> get;
    std::function<void(Plan&, const Names&)> set;
    std::function<Names(const Workload&)> offers;
    Names defaults;
  };

  EnumToggleGroup(const std::vector<Choice>& choices, Access access);
  template <class Enum, class Offers>
  static EnumToggleGroup* of(std::vector<Enum> Plan::* member, const std::vector<Enum>& defaults,
                             Offers offers);

  Access access_;
  Names given_;  ///< The plan's values, in its order; empty for the defaults.
};

}  // namespace breakeven::gui
