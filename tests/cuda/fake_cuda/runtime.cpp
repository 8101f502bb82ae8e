#include <cuda_runtime_api.h>
#include <malloc.h>

#include <cstdlib>
#include <cstring>
#include <sstream>
#include <utility>

#include "tests/cuda/fake_cuda/fake_cuda.hpp"

using breakeven::test::get_fake_cuda;

namespace breakeven::test {

FakeCuda& get_fake_cuda() {
  // Never destroyed, since handles are released as the process ends.
  static FakeCuda* instance = [] {
    auto* made = new FakeCuda;
    if (const char* text = std::getenv("BREAKEVEN_FAKE_CUDA_FAULT")) {
      std::istringstream(text) >> made->fault.function >> made->fault.status >>
          made->fault.calls_before;
    }
    return made;
  }();
  return *instance;
}

int FakeCuda::status_of(const char* function) {
  return fault.function == function && fault.calls_before-- == 0 ? fault.status : 0;
}

}  // namespace breakeven::test

namespace {

cudaError_t status(const char* function) {
  return static_cast<cudaError_t>(get_fake_cuda().status_of(function));
}

std::size_t free_bytes() {
  std::size_t free = get_fake_cuda().device_bytes;
  for (const auto& [address, bytes] : get_fake_cuda().allocations) free -= bytes;
  return free;
}

cudaError_t allocate(const char* function, void** address, std::size_t bytes, std::size_t counted) {
  get_fake_cuda().largest_request = std::max(get_fake_cuda().largest_request, bytes);
  if (const cudaError_t fault = status(function); fault != cudaSuccess) return fault;
  if (counted > free_bytes()) return cudaErrorMemoryAllocation;
  *address = std::malloc(bytes);
  get_fake_cuda().allocations[*address] = counted;
  get_fake_cuda().max_allocated =
      std::max(get_fake_cuda().max_allocated, get_fake_cuda().device_bytes - free_bytes());
  return cudaSuccess;
}

cudaError_t prefetch(const void* address, cudaStream_t stream, std::size_t bytes, bool to_host) {
  if (const cudaError_t fault = status("cudaMemPrefetchAsync"); fault != cudaSuccess) return fault;
  // Once any of a managed allocation has been on the GPU, all of it counts as resident.
  const auto allocation = std::prev(get_fake_cuda().allocations.upper_bound(address));
  if (!to_host) allocation->second = malloc_usable_size(const_cast<void*>(allocation->first));
  get_fake_cuda().enqueue(stream, (to_host ? "to host " : "to card ") + std::to_string(bytes),
                          [] {});
  return cudaSuccess;
}

}  // namespace

extern "C" {

cudaError_t cudaGetLastError() { return cudaSuccess; }
const char* cudaGetErrorString(cudaError_t /*error*/) { return "a fault of the stand-in"; }
cudaError_t cudaSetDevice(int /*device*/) { return status(__func__); }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return status(__func__);
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = get_fake_cuda().driver_version;
  return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  *properties = {.name = "Stand-in"};
  properties->totalGlobalMem = get_fake_cuda().device_bytes;
  properties->l2CacheSize = 1000;
  properties->pciDomainID = 0xffff;
  properties->concurrentManagedAccess = get_fake_cuda().concurrent_managed_access ? 1 : 0;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  *value = get_fake_cuda().longest_pitch;
  return attribute == cudaDevAttrMaxPitch ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *free = free_bytes();
  *total = get_fake_cuda().device_bytes;
  return status(__func__);
}

cudaError_t cudaMalloc(void** address, std::size_t bytes) {
  return allocate(__func__, address, bytes, bytes);
}

// Like the real one, it takes nothing from the card's free memory at first.
cudaError_t cudaMallocManaged(void** address, std::size_t bytes, unsigned /*flags*/) {
  return allocate(__func__, address, bytes, 0);
}

cudaError_t cudaFree(void* address) {
  get_fake_cuda().allocations.erase(address);
  std::free(address);
  return cudaSuccess;
}

cudaError_t cudaHostRegister(void* /*address*/, std::size_t /*bytes*/, unsigned /*flags*/) {
  const cudaError_t result =
      get_fake_cuda().can_pin_memory ? status(__func__) : cudaErrorInvalidValue;
  if (result == cudaSuccess) ++get_fake_cuda().pinned_blocks;
  return result;
}

cudaError_t cudaHostUnregister(void* /*address*/) {
  --get_fake_cuda().pinned_blocks;
  return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* address, unsigned /*flags*/) {
  *on_device = address;
  return cudaSuccess;
}

cudaError_t cudaHostAlloc(void** address, std::size_t bytes, unsigned /*flags*/) {
  *address = std::malloc(bytes);
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* address) {
  std::free(address);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* address, int value, std::size_t bytes, cudaStream_t stream) {
  get_fake_cuda().enqueue(stream, "fill", [=] { std::memset(address, value, bytes); });
  return cudaSuccess;
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                              std::size_t from_pitch, std::size_t width, std::size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  if (height > 1 && std::cmp_greater(std::max(to_pitch, from_pitch), get_fake_cuda().longest_pitch))
    return cudaErrorInvalidPitchValue;
  get_fake_cuda().enqueue(
      stream, (kind == cudaMemcpyHostToDevice ? "up " : "down ") + std::to_string(width * height),
      [=] {
        for (std::size_t i = 0; i < height; ++i) {
          std::memcpy(static_cast<char*>(to) + i * to_pitch,
                      static_cast<const char*>(from) + i * from_pitch, width);
        }
      });
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* address, std::size_t bytes, cudaMemLocation to,
                                 unsigned /*flags*/, cudaStream_t stream) {
  return prefetch(address, stream, bytes, to.type == cudaMemLocationTypeHost);
}
#else
cudaError_t cudaMemPrefetchAsync(const void* address, std::size_t bytes, int to,
                                 cudaStream_t stream) {
  return prefetch(address, stream, bytes, to == cudaCpuDeviceId);
}
#endif

}  // extern "C"
