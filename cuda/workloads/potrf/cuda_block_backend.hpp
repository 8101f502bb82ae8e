#pragma once

#include <memory>

#include "core/workloads/potrf/block_backend.hpp"

namespace breakeven::cuda {

/// The block operations on GPU `device`, with one CUDA stream for each StreamId.
std::shared_ptr<potrf::Backend> make_cuda_block_backend(int device);

}  // namespace breakeven::cuda
