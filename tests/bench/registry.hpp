#pragma once

#include <functional>
#include <string_view>
#include <vector>

namespace breakeven::bench {

struct Section {
  std::string_view name;
  /// `speed`, or `truth` for sections that validate the accuracy of the results.
  std::string_view group;
  std::function<void()> run;
  std::string_view method;
  bool needs_gpu = false;
};

/// The sections of this build, in execution order.
std::vector<Section> sections();

}  // namespace breakeven::bench
