#pragma once

#include <memory>

#include "cuda/transfer/device_executor.hpp"

namespace breakeven::cuda {

// Each factory throws PointUnavailableError if the problem does not fit in GPU memory.

/// For `once`, `always` and `zero-copy`: uploads, calls and downloads. Operands selected by
/// `mapping` are not copied.
std::unique_ptr<Executor> make_copying_executor(const ExecutorConfig& config,
                                                ZeroCopyOperands mapping = ZeroCopyOperands::none);
std::unique_ptr<Executor> make_resident_executor(const ExecutorConfig& config);
/// Only in builds with managed memory.
std::unique_ptr<Executor> make_unified_executor(const ExecutorConfig& config);
/// Splits one call into about `parts` tiles per dimension, and overlaps transfers with computation.
std::unique_ptr<Executor> make_tiled_executor(const ExecutorConfig& config, int parts,
                                              bool in_strips);
/// Autotunes over the copying and tiled executors and uses the fastest.
std::unique_ptr<Executor> make_pipelined_executor(const ExecutorConfig& config);

}  // namespace breakeven::cuda
