#pragma once

#include <cuda_runtime_api.h>

#include "core/workloads/potrf/elementwise_ops.hpp"

// Each launch function enqueues one kernel.
namespace breakeven::potrf {

void launch_inspection(cudaStream_t stream, const ChecksumPass& inspection,
                       unsigned multiprocessors);
void launch_elementwise_kernel(cudaStream_t stream, const ElementwiseOp& operation);

/// The edge length of the tile that one warp factors or solves.
inline constexpr int tile = 32;

/// Whether `launch_potrf` and `launch_trsm` were compiled with this GPU's MMA instructions.
bool has_tile_kernels();
/// `progress` must contain one zero per tile row, plus one. The kernel resets it to zeros.
void launch_potrf(cudaStream_t stream, View block, int* progress, StepStatus* report);
void launch_trsm(cudaStream_t stream, View x, View triangle);

}  // namespace breakeven::potrf
