#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/workloads/workload.hpp"

/// Options whose value may be the path of a user-supplied input file.
namespace breakeven::input_file {

/// An option that lists this among its choices also accepts a file path.
inline constexpr std::string_view placeholder = "FILE";

/// The canonical form of `value`. A path must contain a slash or a dot, so that a misspelled choice
/// is not treated as a path. Does not open the file. Throws InputError.
std::string choice_or_path(const OptionSpec& spec, std::string_view value);

/// `path` as stored in plans and runs, with `~` for the home directory.
std::string without_home(std::string_view path);
std::filesystem::path with_home(std::string_view path);

/// If `problem` has an input file, generates its inputs at the smallest size, so that an invalid
/// file is rejected before any measurement. Throws InputError.
void validate_input_file(const Problem& problem);

}  // namespace breakeven::input_file
