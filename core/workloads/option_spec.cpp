#include "core/workloads/option_spec.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <format>

#include "core/model/error.hpp"
#include "core/model/shape.hpp"
#include "core/util/limits.hpp"
#include "core/util/strings.hpp"
#include "core/workloads/input_file.hpp"

namespace breakeven {
namespace {

/// Maps a BLAS argument value, which the option's declaration would reject, to the option's value.
struct BlasSpelling {
  std::string_view option;
  std::string_view spelling;
  std::string_view value;
};

constexpr auto blas_spellings = std::to_array<BlasSpelling>({{"uplo", "l", "lower"},
                                                             {"uplo", "u", "upper"},
                                                             {"side", "l", "left"},
                                                             {"side", "r", "right"},
                                                             {"diag", "n", "stored"},
                                                             {"diag", "u", "unit"},
                                                             {"bandwidth", "0", "0"}});

}  // namespace

std::span<const OptionSpec> get_mode_options(TransferMode mode) {
  static const std::vector<OptionSpec> all{
      {.name = "graph",
       .label = "Graph replay",
       .description =
           "on records each trip as a CUDA graph and replays it, which saves launch latency",
       .default_value = "off",
       .choices = {"off", "on"}},
      {.name = "migration",
       .label = "Migration",
       .description =
           "Whether managed memory is prefetched, or moves page by page as it is touched",
       .default_value = "prefetch",
       .choices = {"prefetch", "demand"}}};
  return std::span(all).first(mode == TransferMode::cpu       ? 0
                              : mode == TransferMode::unified ? 2
                                                              : 1);
}

double parse_number(std::string_view what, std::string_view text) {
  const std::string digits = trim_and_lowercase(text);
  const char* end = digits.data() + digits.size();
  double number = NAN;
  if (std::from_chars(digits.data(), end, number).ptr != end || !std::isfinite(number)) {
    throw InputError(std::format("{} must be a number such as 1.5, not '{:.80}'", what, text));
  }
  return number;
}

std::string canonical_value(const OptionSpec& spec, std::string_view value) {
  for (const BlasSpelling& blas : blas_spellings) {
    if (blas.option == spec.name && blas.spelling == trim_and_lowercase(value))
      return std::string(blas.value);
  }
  if (std::ranges::contains(spec.choices, input_file::placeholder))
    return input_file::choice_or_path(spec, value);
  if (spec.kind == OptionSpec::Kind::choice) {
    return std::string(spec.choices[choose(spec.name, value, spec.choices)]);
  }
  if (spec.kind == OptionSpec::Kind::formula) {
    return trim_and_lowercase(value) == spec.default_value ? trim_and_lowercase(value)
                                                           : Formula(value).text();
  }
  if (spec.kind == OptionSpec::Kind::count)
    return std::to_string(parse_count(spec.name, value, limits::dimension));
  const double number = parse_number(spec.name, value);
  if (spec.kind == OptionSpec::Kind::fraction) {
    if (number >= 1e-9 && number <= 1) return format_exact(number);
    throw InputError(
        std::format("{} must be a fraction from 1e-9 to 1, not {}", spec.name, number));
  }
  const bool zero_allowed = spec.kind == OptionSpec::Kind::number;
  if (number == 0 && zero_allowed) return "0";
  // Outside this range FP32 results can become denormal or overflow, which changes the timing.
  if (std::abs(number) < 1e-6 || std::abs(number) > 1e6) {
    throw InputError(std::format("{} must {}have a magnitude from 1e-6 to 1e6, not {}", spec.name,
                                 zero_allowed ? "be 0 or " : "", number));
  }
  return format_exact(number);
}

Options select_options(std::span<const OptionSpec> specs, const Options& options) {
  Options selected;
  for (const OptionSpec& spec : specs) {
    const auto found = options.find(spec.name);
    if (found == options.end()) continue;
    std::string value = canonical_value(spec, found->second);
    if (value != spec.default_value) selected.emplace(spec.name, std::move(value));
  }
  return selected;
}

std::string_view option_value(std::span<const OptionSpec> specs, const Options& options,
                              std::string_view name) {
  if (const auto found = options.find(name); found != options.end()) return found->second;
  for (const OptionSpec& spec : specs) {
    if (spec.name == name) return spec.default_value;
  }
  throw std::logic_error(std::format("the option {} is not declared", name));
}

}  // namespace breakeven
