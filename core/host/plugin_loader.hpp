#pragma once

#include "core/host/shared_library.hpp"

/// The plugins are loaded at run time, so that the programs start without CUDA or MPI installed.
/// Each function throws a MeasurementError that says what to install.
namespace breakeven {

SharedLibrary load_cuda_plugin();
SharedLibrary load_mpi_plugin();

}  // namespace breakeven
