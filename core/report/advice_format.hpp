#pragma once

#include <string>

#include "core/analysis/cost_model.hpp"

/// Text of an `OffloadAdvice`, shared by `breakeven advise` and the GUI.
namespace breakeven {

/// "DGEMM 3000,200,64, reuse 20, from pageable memory"
std::string format_query(Problem routine, const AdviceQuery& question);
/// The query, followed by "offload, in mode once" or "stay on the CPU".
std::string format_advice_verdict(const AdviceQuery& question, const OffloadAdvice& advice);
/// The total time of all calls on the CPU and on the GPU, and the break-even reuse.
std::string format_advice_reasons(const AdviceQuery& question, const OffloadAdvice& advice);
/// "Mode once: Upload once, ...", for the fastest GPU execution path.
std::string format_advice_method(const OffloadAdvice& advice);
/// "Take care: ..." for each respect in which the query is outside the measured range.
std::vector<std::string> format_advice_warnings(const OffloadAdvice& advice);
/// "Predicted from a run on ..."
std::string format_advice_basis(const RunHeader& header);

}  // namespace breakeven
