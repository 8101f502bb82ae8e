#pragma once

#include "core/model/machine_info.hpp"
#include "cuda/runtime/cuda_stream.hpp"

namespace breakeven::cuda {

cudaDeviceProp get_device_properties(const CudaStream& context);

/// The PCI address in the format "0000:3b:00.0".
std::string pci_address(const cudaDeviceProp& properties);

GpuInfo describe_device(const CudaStream& context, const cudaDeviceProp& properties);

}  // namespace breakeven::cuda
