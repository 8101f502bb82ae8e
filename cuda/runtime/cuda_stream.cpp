#include "cuda/runtime/cuda_stream.hpp"

#include <format>

#include "core/model/error.hpp"
#include "cuda/runtime/device_memory.hpp"
#include "cuda/runtime/error_check.hpp"

namespace breakeven::cuda {

SharedHandle<cudaEvent_t> create_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "ordering the GPU's work");
  return {event, cudaEventDestroy};
}

bool is_event_complete(cudaEvent_t signal) {
  const cudaError_t status = cudaEventQuery(signal);
  if (status != cudaErrorNotReady) check(status, "waiting for the GPU");
  return status == cudaSuccess;
}

SharedHandle<cudaEvent_t> create_timing_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "timing the GPU");
  return {event, cudaEventDestroy};
}

double seconds_between(cudaEvent_t start, cudaEvent_t end) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start, end), "timing the GPU");
  return std::max(0.0, milliseconds * 1e-3);
}

CudaStream::CudaStream(int device, std::size_t workspace_bytes, bool urgent) : device_(device) {
  int count = 0;
  check(cudaGetDeviceCount(&count), "looking for GPUs");
  if (device >= count) {
    throw MeasurementError(
        std::format("there is no device {}; this machine has {}, numbered from 0", device, count));
  }
  make_current();

  cudaStream_t stream = nullptr;
  check(urgent ? cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -1)
               : cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking),
        "starting the GPU");
  stream_.reset(stream, cudaStreamDestroy);

  cublasHandle_t blas = nullptr;
  check(cublasCreate(&blas), "starting cuBLAS");
  blas_.reset(blas, cublasDestroy);
  check(cublasSetStream(blas, stream), "starting cuBLAS");
  // Must follow cublasSetStream, which resets the workspace.
  if (workspace_bytes > 0) {
    workspace_ = allocate_plain(workspace_bytes);
    check(cublasSetWorkspace(blas, workspace_.get(), workspace_bytes), "starting cuBLAS");
  }
  // The default math mode preserves FP32 and FP64 precision, but without this flag it may round the
  // partial sums of a 16-bit product to 16 bits.
  check(cublasSetMathMode(blas, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION),
        "starting cuBLAS");
  check(cudaDeviceGetAttribute(&longest_pitch_, cudaDevAttrMaxPitch, device), "starting the GPU");
  std::ranges::generate(events_, create_timing_event);
}

void CudaStream::make_current() const { check(cudaSetDevice(device_), "starting the GPU"); }

void CudaStream::synchronize() const {
  check(cudaStreamSynchronize(stream()), "waiting for the GPU");
}

void CudaStream::signal(cudaEvent_t event) const {
  check(cudaEventRecord(event, stream()), "ordering the GPU's work");
}

void CudaStream::await(cudaEvent_t event) const {
  check(cudaStreamWaitEvent(stream(), event, 0), "ordering the GPU's work");
}

void CudaStream::copy(void* to, std::int64_t to_pitch, const void* from, std::int64_t from_pitch,
                      const Operand& operand, cudaMemcpyKind kind) const {
  const char* operation = kind == cudaMemcpyHostToDevice ? "uploading" : "downloading";
  if (operand.columns == 1 || (to_pitch == operand.width && from_pitch == operand.width)) {
    check(cudaMemcpyAsync(to, from, operand.width * operand.columns, kind, stream()), operation);
  } else if (std::max(to_pitch, from_pitch) <= longest_pitch_) {
    check(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, operand.width, operand.columns, kind,
                            stream()),
          operation);
  } else {
    for (std::int64_t j = 0; j < operand.columns; ++j) {
      check(cudaMemcpyAsync(static_cast<std::byte*>(to) + j * to_pitch,
                            static_cast<const std::byte*>(from) + j * from_pitch, operand.width,
                            kind, stream()),
            operation);
    }
  }
}

void CudaStream::fill(void* start, int value, std::size_t bytes) const {
  if (bytes > 0) check(cudaMemsetAsync(start, value, bytes, stream()), "clearing GPU memory");
  synchronize();
}

SharedHandle<cudaGraphExec_t> CudaStream::capture(const std::function<void()>& enqueue) const {
  constexpr const char* capturing = "recording a graph";
  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeRelaxed), capturing);
  try {
    enqueue();
  } catch (const MeasurementError&) {
    // End the capture, or the stream would remain in capture mode in the next run.
    if (cudaStreamEndCapture(stream(), &graph) == cudaSuccess) cudaGraphDestroy(graph);
    throw;
  }
  check(cudaStreamEndCapture(stream(), &graph), capturing);
  const SharedHandle<cudaGraph_t> owner(graph, cudaGraphDestroy);
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiateWithFlags(&executable, graph, 0), capturing);
  return {executable, cudaGraphExecDestroy};
}

void CudaStream::replay(cudaGraphExec_t graph) const {
  check(cudaGraphLaunch(graph, stream()), "replaying a graph");
}

double CudaStream::seconds_after_mark(std::size_t index) const {
  return seconds_between(events_[index].get(), events_[index + 1].get());
}

}  // namespace breakeven::cuda
