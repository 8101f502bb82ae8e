#include "cuda/runtime/device_state.hpp"

#include "cuda/runtime/error_check.hpp"

namespace breakeven::cuda {

DeviceState::DeviceState(int device)
    : context(device),
      properties(get_device_properties(context)),
      telemetry(properties),
      staging(allocate_pinned) {}

const CudaStream& DeviceState::lane(std::size_t index) {
  // What cuBLAS recommends: 32 MiB from Hopper on, and 4 MiB before.
  const std::size_t workspace_bytes = (properties.major >= 9 ? 32 : 4) << 20;
  while (lanes_.size() <= index) lanes_.emplace_back(context.device(), workspace_bytes);
  return lanes_[index];
}

}  // namespace breakeven::cuda
