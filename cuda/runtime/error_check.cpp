#include "cuda/runtime/error_check.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "core/model/error.hpp"

namespace breakeven::cuda {
namespace {

bool is_sticky(cudaError_t status) {
  // Contained, tensor memory leak, MPS client terminated, external device: unnamed in CUDA 12.0.
  constexpr std::array newer{226, 721, 810, 911};
  return status == cudaErrorIllegalAddress || status == cudaErrorLaunchTimeout ||
         status == cudaErrorAssert || status == cudaErrorECCUncorrectable ||
         (status >= cudaErrorHardwareStackError && status <= cudaErrorLaunchFailure) ||
         std::ranges::contains(newer, static_cast<int>(status));
}

// CUDA returns the same error code for a missing driver and an outdated one.
std::string format_driver_error() {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0)
    return "no NVIDIA driver is installed; if this machine has an NVIDIA GPU, install its driver";
  return std::format(
      "the NVIDIA driver supports CUDA {}, and this build needs {}; update the driver or build "
      "with an older toolkit",
      version_text(driver), CUDART_VERSION / 1000);
}

/// Library status codes hide the underlying CUDA error, so check for that first.
[[noreturn]] void fail_in(std::string_view library, std::string_view status, bool lacks_memory,
                          const char* operation) {
  // During graph capture the synchronization itself fails; ignore that error.
  if (const cudaError_t beneath = cudaDeviceSynchronize();
      beneath != cudaErrorStreamCaptureUnsupported)
    check(beneath, operation);
  cudaGetLastError();
  if (lacks_memory) check(cudaErrorMemoryAllocation, operation);
  throw MeasurementError(
      std::format("{} reported {} while {}; check the card and its free memory with nvidia-smi",
                  library, status, operation));
}

}  // namespace

std::string version_text(int version) {
  return std::format("{}.{}", version / 1000, version % 1000 / 10);
}

void check(cudaError_t status, const char* operation) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clear the error, so that later calls do not report it again.
  const std::string cause = std::format("{} (error {}) while {}", cudaGetErrorString(status),
                                        static_cast<int>(status), operation);
  if (is_sticky(status)) {
    throw DeviceLostError(
        std::format("the GPU failed: {}; only a new process can use it again", cause));
  }
  switch (status) {
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary: throw MeasurementError(format_driver_error());
    case cudaErrorSystemDriverMismatch:
      throw MeasurementError(
          "the NVIDIA driver's kernel module and its libraries are of different versions; reboot "
          "if the driver was just updated");
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      throw PointUnavailableError(
          SkipCause::unsupported,
          std::format("this build has no kernels that this card and its driver can run: {}; "
                      "configure with -DCMAKE_CUDA_ARCHITECTURES=native and build again",
                      cause));
    case cudaErrorNoDevice:
      throw MeasurementError(
          "the NVIDIA driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES");
    case cudaErrorDevicesUnavailable:
      throw MeasurementError(
          "another process has the GPU to itself; wait for it, or choose another device");
    case cudaErrorMemoryAllocation:
      throw PointUnavailableError(
          SkipCause::memory,
          std::format("memory ran out while {}; close other programs that use the GPU", operation));
    default:
      throw MeasurementError(
          std::format("CUDA reported: {}; check the card with nvidia-smi", cause));
  }
}

void check_or_skip(cudaError_t status, const char* operation) {
  if (status == cudaSuccess || status == cudaErrorMemoryAllocation || is_sticky(status))
    return check(status, operation);
  cudaGetLastError();
  throw PointUnavailableError(
      SkipCause::unsupported,
      std::format("CUDA reported {} (error {}) while {}", cudaGetErrorString(status),
                  static_cast<int>(status), operation));
}

void check(cublasStatus_t status, const char* operation) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  fail_in("cuBLAS", cublasGetStatusName(status), status == CUBLAS_STATUS_ALLOC_FAILED, operation);
}

void check(cusolverStatus_t status, const char* operation) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  fail_in("cuSOLVER", std::format("status {}", static_cast<int>(status)),
          status == CUSOLVER_STATUS_ALLOC_FAILED, operation);
}

void check(cusparseStatus_t status, const char* operation) {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  fail_in("cuSPARSE", cusparseGetErrorName(status), status == CUSPARSE_STATUS_ALLOC_FAILED,
          operation);
}

}  // namespace breakeven::cuda
