#include "core/report/advice_format.hpp"

#include <format>

#include "core/report/format.hpp"
#include "core/util/units.hpp"

namespace breakeven {

std::string format_query(Problem routine, const AdviceQuery& question) {
  routine.shape = question.shape();
  return std::format("{}, reuse {}, from {} memory", format_problem(routine), question.reuse,
                     get_name(question.host));
}

std::string format_advice_verdict(const AdviceQuery& question, const OffloadAdvice& advice) {
  const Series& winner = advice.winner().route->series;
  if (advice.verdict == Verdict::undecided) {
    return std::format("{}: undecided, since {}", format_query(winner.problem, question),
                       advice.is_in_domain ? "the predicted gain is within the model's error"
                                           : "no similar shape was measured");
  }
  std::string text = advice.should_offload()
                         ? std::format("offload, in mode {}", get_name(winner.mode))
                         : "stay on the CPU";
  if (winner.impl != Implementation::library)
    text += std::format(", with the code {}", get_name(winner.impl));
  return std::format("{}: {}", format_query(winner.problem, question), text);
}

std::string format_advice_reasons(const AdviceQuery& question, const OffloadAdvice& advice) {
  if (advice.exceeds_gpu_memory) return "The operands do not fit in the GPU's memory.";
  if (!advice.is_in_domain)
    return "These times are extrapolated, and can be wrong by a large factor. Measure the problem "
           "itself.";
  const auto calls = static_cast<double>(question.reuse);
  return std::format(
      "{} should take {} on the CPU and {} on the GPU, transfers included. {}",
      question.reuse == 1 ? "The call" : std::format("The {} calls", question.reuse),
      format_seconds(calls * advice.cpu.seconds), format_seconds(calls * advice.gpu.seconds),
      advice.break_even ? std::format("The GPU breaks even at a reuse of {}.", *advice.break_even)
                        : "The GPU does not break even at any reuse that the run covers.");
}

std::string format_advice_method(const OffloadAdvice& advice) {
  const TransferMode mode = advice.gpu.route->series.mode;
  return std::format("Mode {}: {}.", get_name(mode), get_description(mode));
}

std::vector<std::string> format_advice_warnings(const OffloadAdvice& advice) {
  std::vector<std::string> all = advice.caveats;
  for (std::string& caveat : all) caveat = std::format("Take care: {}.", caveat);
  return all;
}

std::string format_advice_basis(const RunHeader& header) {
  return "Predicted from a run on " + format_caption(header);
}

}  // namespace breakeven
