#pragma once

#include <memory>

#include "core/workloads/potrf/block_backend.hpp"

namespace breakeven::potrf {

/// The block operations on GPU `device`, from the CUDA plugin. Throws MeasurementError.
std::shared_ptr<Backend> open_gpu_backend(int device);

}  // namespace breakeven::potrf
