#include "core/workloads/input_file.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/model/error.hpp"

namespace breakeven::input_file {
namespace {

/// $HOME with a trailing slash; empty if it is unset or the root directory.
std::string home_directory() {
  const char* home = std::getenv("HOME");
  const std::string directory = std::filesystem::path(home != nullptr ? home : "") / "";
  return directory == "/" ? "" : directory;
}

bool is_path(std::string_view value) { return value.find_first_of("/.") != std::string_view::npos; }

}  // namespace

std::string choice_or_path(const OptionSpec& spec, std::string_view value) {
  if (is_path(value)) return without_home(value);
  std::vector<std::string_view> words = spec.choices;
  std::erase(words, placeholder);
  try {
    return std::string(words[choose(spec.name, value, words)]);
  } catch (const InputError& error) {
    throw InputError(std::string(error.what()) + ", or give the path of a file, such as ./data");
  }
}

std::string without_home(std::string_view path) {
  const std::string home = home_directory();
  return !home.empty() && path.starts_with(home) ? "~/" + std::string(path.substr(home.size()))
                                                 : std::string(path);
}

std::filesystem::path with_home(std::string_view path) {
  const std::string home = home_directory();
  return !home.empty() && path.starts_with("~/") ? home + std::string(path.substr(2))
                                                 : std::string(path);
}

void validate_input_file(const Problem& problem) {
  const Workload& workload = find_workload(problem.workload);
  const SizedProblem task{problem, problem.shape.size_at_least(1).value()};
  if (std::ranges::none_of(workload.options, [&](const OptionSpec& spec) {
        return std::ranges::contains(spec.choices, placeholder) && is_path(task.option(spec.name));
      })) {
    return;
  }
  std::string ones = "1";
  for (std::size_t i = 1; i < problem.shape.rank(); ++i) ones += ",1";
  const Problem smallest{problem.workload, problem.precision, Shape(ones), problem.options};
  std::vector<std::vector<std::byte>> memory;
  std::vector<std::byte*> inputs;
  for (const Operand& operand : workload.operands({smallest, 1}))
    inputs.push_back(memory.emplace_back(static_cast<std::size_t>(operand.extent())).data());
  workload.make_inputs({smallest, 1}, inputs, 0);
}

}  // namespace breakeven::input_file
