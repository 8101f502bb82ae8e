#include "core/measure/hardware/host_operand_pool.hpp"

#include <utility>

#include "core/host/memory_check.hpp"
#include "core/host/resource_limits.hpp"
#include "core/model/error.hpp"
#include "core/workloads/random_inputs.hpp"
#include "core/workloads/verification.hpp"

namespace breakeven {
namespace {

constexpr double operand_alignment = 64;
constexpr double negligible_bytes = 16 << 20;

// Pinned memory is allocated normally and then page-locked, so CPU timings match on both kinds.
MemoryBlock map_memory(std::size_t bytes, Gpu* gpu) {
  MemoryBlock block = allocate_pages(bytes);
  if (gpu == nullptr) return block;
  struct Pinned {
    MemoryBlock block;
    std::shared_ptr<void> pin;
  };
  return {std::make_shared<Pinned>(Pinned{block, gpu->pin({block.get(), bytes})}), block.get()};
}

double input_bytes(const HostAllocationRequest& needs) {
  double bytes = 0;
  for (const Operand& operand : needs.operands) {
    if (operand.read) bytes += aligned(operand.extent(), operand_alignment);
  }
  return bytes;
}

double output_bytes(const Operand& operand, std::int64_t copies) {
  if (!operand.written) return 0;
  return aligned(operand.extent(), operand_alignment) *
         static_cast<double>(operand.read ? copies : 1);
}

double output_bytes(const HostAllocationRequest& needs) {
  double bytes = 0;
  for (const Operand& operand : needs.operands) bytes += output_bytes(operand, needs.copies);
  return bytes;
}

}  // namespace

std::int64_t get_stride(const Operand& operand) {
  return static_cast<std::int64_t>(aligned(operand.extent(), operand_alignment));
}

HostOperandPool::HostOperandPool(Gpu* gpu, std::uint64_t seed)
    : seed_(seed), outputs_([gpu](std::size_t bytes) { return map_memory(bytes, gpu); }) {
  for (const Term<Precision>& precision : terms<Precision>())
    inputs_.emplace(precision.value, Inputs{outputs_});
}

double HostOperandPool::idle_bytes(Precision in_use) const {
  double bytes = 0;
  for (const auto& [precision, inputs] : inputs_) {
    if (precision != in_use) bytes += static_cast<double>(inputs.buffer.capacity());
  }
  return bytes;
}

double HostOperandPool::spare_after(const HostAllocationRequest& needs) const {
  const double growth = inputs_.at(needs.problem.precision).buffer.shortfall(input_bytes(needs)) +
                        outputs_.shortfall(output_bytes(needs));
  const double checking = check_bytes({needs.problem, needs.size});
  // Querying the free memory takes longer than measuring a small point.
  if (growth == 0 && checking < negligible_bytes) return HUGE_VAL;
  return require_free_memory(growth + checking,
                             free_host_bytes() + idle_bytes(needs.problem.precision), "host");
}

void HostOperandPool::reserve(const HostAllocationRequest& needs) {
  const double spare = spare_after(needs) - idle_bytes(needs.problem.precision);
  for (auto& [precision, inputs] : inputs_) {
    if (spare < 0 && precision != needs.problem.precision) {
      inputs.buffer.release();
      inputs.forget();
    }
  }
  Inputs& inputs = inputs_.at(needs.problem.precision);
  if (inputs.buffer.shortfall(input_bytes(needs)) > 0) inputs.forget();
  inputs.buffer.reserve(input_bytes(needs), std::max(0.0, spare / 2));
  outputs_.reserve(output_bytes(needs), std::max(0.0, spare / 2));
}

HostOperands HostOperandPool::assign_addresses(const HostAllocationRequest& needs) {
  Inputs& inputs = inputs_.at(needs.problem.precision);
  HostOperands host;
  std::byte* input = inputs.buffer.data();
  std::byte* output = outputs_.data();
  for (const Operand& operand : needs.operands) {
    host.inputs.push_back(operand.read ? input : nullptr);
    host.outputs.push_back(operand.written ? output : nullptr);
    if (operand.read) input += get_stride(operand);
    output += static_cast<std::ptrdiff_t>(output_bytes(operand, needs.copies));
  }
  if (const auto make = find_workload(needs.problem.workload).make_inputs; make == nullptr) {
    inputs.made_for.reset();
    if (!std::exchange(inputs.is_random, true))
      fill_random({inputs.buffer.data(), inputs.buffer.capacity()}, needs.problem.precision, seed_);
  } else if (std::pair task{needs.problem, needs.size}; inputs.made_for != task) {
    inputs.forget();
    make({needs.problem, needs.size}, host.inputs, seed_);
    inputs.made_for = std::move(task);
  }
  return host;
}

}  // namespace breakeven
