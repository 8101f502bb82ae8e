#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/plan.hpp"

namespace breakeven {

/// An option of a workload or a mode. Flags, forms and `breakeven list` are generated from these.
struct OptionSpec {
  enum class Kind {
    choice,          ///< One of `choices`.
    number,          ///< Zero, or a magnitude from 1e-6 to 1e6.
    nonzero_number,  ///< As `number`, but not zero.
    formula,         ///< A formula in `d`, or the keyword `default_value`.
    count,           ///< A positive integer.
    fraction,        ///< From 1e-9 to 1.
  };

  std::string_view name;
  std::string_view label;
  std::string_view description;
  Kind kind = Kind::choice;
  std::string_view default_value;
  std::vector<std::string_view> choices;
};

/// The options of a mode.
std::span<const OptionSpec> get_mode_options(TransferMode mode);

/// Validates `value` and returns its canonical form. Throws InputError.
std::string canonical_value(const OptionSpec& spec, std::string_view value);

/// The entries of `options` that `specs` declares and that differ from their defaults.
Options select_options(std::span<const OptionSpec> specs, const Options& options);

/// The value of a declared option, or its default.
std::string_view option_value(std::span<const OptionSpec> specs, const Options& options,
                              std::string_view name);

/// Parses a decimal number independently of the locale. Throws an InputError that names `what`.
double parse_number(std::string_view what, std::string_view text);

}  // namespace breakeven
