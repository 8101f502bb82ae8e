#pragma once

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include <string>

namespace breakeven::cuda {

/// Throws DeviceLostError for a sticky error, PointUnavailableError if memory is exhausted or the
/// build has no kernels for the GPU, and MeasurementError otherwise. Each message gives the cause
/// and a remedy. `operation` is a phrase such as "uploading".
void check(cudaError_t status, const char* operation);
void check(cublasStatus_t status, const char* operation);
void check(cusolverStatus_t status, const char* operation);
void check(cusparseStatus_t status, const char* operation);

/// "13.0" for 13000.
std::string version_text(int version);

/// `check` for optional features: any non-sticky error throws PointUnavailableError.
void check_or_skip(cudaError_t status, const char* operation);

}  // namespace breakeven::cuda
