#include <cuda_runtime_api.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <list>
#include <memory>
#include <optional>
#include <random>

#include "tests/cuda/fake_cuda/fake_cuda.hpp"

namespace {

/// Does its work and returns true, or returns false if it has to wait.
using Attempt = std::function<bool()>;
using Graph = std::vector<Attempt>;

struct Stream {
  std::deque<Attempt> queue;
  std::optional<Graph> capture;
};

/// When the latest recording of an event passed; null if it was never recorded.
using Passage = std::shared_ptr<std::optional<std::chrono::steady_clock::time_point>>;

std::list<Stream>& streams() {
  static auto* all = new std::list<Stream>;
  return *all;
}

Stream& stream_of(void* handle) { return *static_cast<Stream*>(handle); }
Passage& passage_of(cudaEvent_t event) { return *reinterpret_cast<Passage*>(event); }

void push(void* handle, Attempt attempt) {
  Stream& stream = stream_of(handle);
  stream.capture ? stream.capture->push_back(std::move(attempt))
                 : stream.queue.push_back(std::move(attempt));
}

/// Lets one stream, picked at random, run for a while.
void advance() {
  static std::mt19937 random(1);
  Stream& stream =
      *std::next(streams().begin(), static_cast<std::ptrdiff_t>(random() % streams().size()));
  for (auto turns = random() % 20; turns > 0 && !stream.queue.empty() && stream.queue.front()();
       --turns)
    stream.queue.pop_front();
}

}  // namespace

void breakeven::test::FakeCuda::enqueue(void* stream, std::string entry,
                                        std::function<void()> work) {
  if (!stream_of(stream).capture) log.push_back(std::move(entry));
  push(stream, [work = std::move(work)] {
    work();
    return true;
  });
}

extern "C" {

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  *stream = reinterpret_cast<cudaStream_t>(&streams().emplace_back());
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t /*stream*/) { return cudaSuccess; }

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  while (!stream_of(stream).queue.empty()) advance();
  breakeven::test::get_fake_cuda().log.emplace_back("sync");
  return static_cast<cudaError_t>(breakeven::test::get_fake_cuda().status_of(__func__));
}

cudaError_t cudaDeviceSynchronize() {
  while (std::ranges::any_of(streams(), [](const Stream& stream) { return !stream.queue.empty(); }))
    advance();
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  *event = reinterpret_cast<cudaEvent_t>(new Passage);
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete &passage_of(event);
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  passage_of(event) = std::make_shared<Passage::element_type>();
  breakeven::test::get_fake_cuda().enqueue(stream, "mark", [passage = passage_of(event)] {
    *passage = std::chrono::steady_clock::now();
  });
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  push(stream, [passage = passage_of(event)] { return !passage || passage->has_value(); });
  return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  advance();
  return !passage_of(event) || passage_of(event)->has_value() ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  *milliseconds = std::chrono::duration<float, std::milli>(passage_of(end)->value() -
                                                           passage_of(start)->value())
                      .count();
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  stream_of(stream).capture.emplace();
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  *graph = reinterpret_cast<cudaGraph_t>(new Graph(stream_of(stream).capture.value()));
  stream_of(stream).capture.reset();
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
  *executable = reinterpret_cast<cudaGraphExec_t>(new Graph(*reinterpret_cast<Graph*>(graph)));
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete reinterpret_cast<Graph*>(graph);
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return cudaGraphDestroy(reinterpret_cast<cudaGraph_t>(executable));
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  breakeven::test::get_fake_cuda().log.emplace_back("replay");
  for (const Attempt& attempt : *reinterpret_cast<Graph*>(executable)) push(stream, attempt);
  return cudaSuccess;
}

}  // extern "C"
