#include "gui/panels/enum_toggle_group.hpp"

#include <algorithm>

#include "core/model/error.hpp"

namespace breakeven::gui {
namespace {

template <class Enum>
std::vector<std::string> spelled(const std::vector<Enum>& values) {
  std::vector<std::string> names;
  names.reserve(values.size());
  for (const Enum value : values) names.emplace_back(get_name(value));
  return names;
}

}  // namespace

EnumToggleGroup::EnumToggleGroup(const std::vector<Choice>& choices, Access access)
    : ToggleButtonGroup(choices), access_(std::move(access)) {}

template <class Enum, class Offers>
EnumToggleGroup* EnumToggleGroup::of(std::vector<Enum> Plan::* member,
                                     const std::vector<Enum>& defaults, Offers offers) {
  std::vector<Choice> choices;
  Names all;
  for (const Term<Enum>& term : terms<Enum>()) {
    if (term.name == get_name(TransferMode::cpu)) continue;
    choices.push_back({term.name, term.description});
    all.emplace_back(term.name);
  }
  return new EnumToggleGroup(choices,
                             {[=](const Plan& plan) { return spelled(plan.*member); },
                              [=](Plan& plan, const Names& names) {
                                (plan.*member).clear();
                                for (const std::string& name : names)
                                  (plan.*member).push_back(parse_term<Enum>("choice", name));
                              },
                              [=](const Workload& workload) {
                                const Names own = spelled(offers(workload));
                                return own.empty() ? all : own;
                              },
                              spelled(defaults)});
}

EnumToggleGroup* EnumToggleGroup::ofPrecisions() {
  return of(&Plan::precisions, Plan().precisions, std::mem_fn(&Workload::precisions));
}

EnumToggleGroup* EnumToggleGroup::ofImpls() {
  return of(&Plan::impls, Plan().impls, [](const Workload& workload) {
    std::vector<Implementation> impls = workload.gpu_impls;
    impls.insert(impls.end(), workload.cpu_impls.begin(), workload.cpu_impls.end());
    return impls;
  });
}

EnumToggleGroup* EnumToggleGroup::ofModes() {
  return of(&Plan::modes, Plan().gpu_modes(), std::mem_fn(&Workload::modes));
}

EnumToggleGroup* EnumToggleGroup::ofHosts() {
  return of(&Plan::hosts, Plan().hosts,
            [](const Workload&) { return std::vector<HostMemoryKind>(); });
}

std::size_t EnumToggleGroup::offerFor(const std::vector<std::string>& workloads) {
  Names names;
  for (const std::string& workload : workloads) {
    for (const std::string& name : access_.offers(find_workload(workload))) {
      if (!std::ranges::contains(names, name)) names.push_back(name);
    }
  }
  offer(names);
  return names.size();
}

void EnumToggleGroup::completeFor(const std::vector<std::string>& workloads) {
  for (const std::string& workload : workloads) {
    const Names offered = access_.offers(find_workload(workload));
    if (std::ranges::find_first_of(offered, chosen()) != offered.end()) continue;
    const auto defaults = std::ranges::find_first_of(offered, access_.defaults);
    choose(defaults != offered.end() ? *defaults : offered.front());
  }
}

void EnumToggleGroup::showPlan(const Plan& plan) {
  given_ = access_.get(plan);
  setChosen(given_.empty() ? access_.defaults : given_);
}

void EnumToggleGroup::readInto(Plan& plan) const {
  const Names names = chosen();
  if (names.empty()) throw InputError(accessibleName().toStdString() + ": choose at least one");
  if (std::ranges::is_permutation(names, given_)) return access_.set(plan, given_);
  // Leave the defaults implicit, since an explicit transfer mode makes a plan require a GPU.
  Names defaults = access_.defaults;
  std::erase_if(defaults, [this](const std::string& name) {
    return !std::ranges::contains(offered(), name);
  });
  if (names != defaults) access_.set(plan, names);
}

}  // namespace breakeven::gui
