#include "core/workloads/transfer/transfer.hpp"

namespace breakeven {
namespace {

// The bytes are always uploaded and downloaded, so that they can be verified. The option
// `direction` selects only which transfers are timed.
std::vector<Operand> transfer_operands(const SizedProblem& task) {
  const std::int64_t bytes = task.dims()[0];
  return {{.width = bytes,
           .pitch = bytes,
           .read = true,
           .written = true,
           .starts_on_device = task.option("direction") == "down",
           .stays_on_device = task.option("direction") == "up"}};
}

Verifier transfer_checker(const SizedProblem& task, OperandPointers inputs,
                          std::uint64_t /*seed*/) {
  const auto hash = [bytes = static_cast<std::size_t>(task.dims()[0])](OperandPointers x) {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(x[0]), bytes});
  };
  return [hash, sent = hash(inputs)](OperandPointers x) {
    return hash(x) == sent ? VerificationResult{}
                           : VerificationResult{
                                 .fault = "the bytes that came back are not those that were sent"};
  };
}

}  // namespace

const Workload& transfer_workload() {
  static const Workload workload{
      .name = "transfer",
      .summary = "Bytes across the link between host and card: its latency and its bandwidth",
      .dimensions = {"bytes"},
      .shapes = {{"d", "one block"}},
      .options = {{.name = "direction",
                   .label = "Direction",
                   .description = "up to the card, down from it, or both, one after the other",
                   .default_value = "up",
                   .choices = {"up", "down", "both"}}},
      .operands = transfer_operands,
      .flops = [](const SizedProblem&) { return 0.0; },
      .verifier = transfer_checker,
      .traffic =
          [](const SizedProblem& task) {
            return static_cast<double>(task.dims()[0]) *
                   (task.option("direction") == "both" ? 2 : 1);
          },
      .title = "Transfer",
      .family = "Link",
      .item = "transfer",
      .unit = Unit::gigabytes,
      .default_max_size = 1 << 28,
      .precisions = {Precision::fp64},
      .cpu_impls = {},
      .modes = {TransferMode::always},
      .requires_single_call = true,
      .gpu_library = "CUDA"};
  return workload;
}

}  // namespace breakeven
