#pragma once

#include "core/model/machine_info.hpp"

namespace breakeven {

/// The CPU, the system and the environment. The BLAS library and the GPU are left empty.
MachineInfo describe_host();

/// Unsets the environment variables that make cuBLAS run FP32 or FP64 in another arithmetic.
void unset_math_overrides();

/// The current time, in the format of `Provenance::started`.
std::string utc_now();

/// The program's name and version, such as "Breakeven 1.2.3".
std::string program_version();

}  // namespace breakeven
