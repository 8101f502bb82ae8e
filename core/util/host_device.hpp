#pragma once

/// Marks a function that is compiled for both the host and the device.
#ifdef __CUDACC__
#define BREAKEVEN_HOST_DEVICE __host__ __device__
#else
#define BREAKEVEN_HOST_DEVICE
#endif
