#pragma once

#include <string>

#include "core/model/run.hpp"

namespace breakeven::cli {

/// For each pattern, its points and the crossovers between styles. Sizes that were added to refine
/// a crossover are listed only if `with_all` is true.
std::string comm_text(const Run& run, bool with_all);
/// The distribution of each series' times over the ranks and GPUs, and the slow outliers.
std::string survey_text(const Run& run);

}  // namespace breakeven::cli
