#pragma once

#include "core/analysis/cost_model.hpp"
#include "core/io/export_formats.hpp"

namespace breakeven {

/// A C and C++ header whose `should_offload` decides as `CostModel` does. Throws InputError.
ExportResult export_header(const Run& run);
/// The `should_offload` call that evaluates `question` with the exported header.
std::string header_call(const Problem& routine, const AdviceQuery& question);

/// SCILIB-Accel's mode and size limit, as lines for a shell. Throws InputError.
ExportResult export_scilib(const Run& run);

}  // namespace breakeven
