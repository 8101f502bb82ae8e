#pragma once

#include <optional>
#include <vector>

#include "core/model/event.hpp"
#include "cuda/runtime/cuda_stream.hpp"

namespace breakeven::cuda {

/// Times work on several streams relative to one origin event.
class TimelineRecorder {
 public:
  /// Records the origin event on stream `lane`. All timed work must be ordered after it.
  explicit TimelineRecorder(const CudaStream& lane) : origin_(stamp(lane)) {}

  void start(Phase phase, const CudaStream& lane) { event_pairs_.push_back({phase, stamp(lane)}); }
  void stop(const CudaStream& lane) { event_pairs_.back().end = stamp(lane); }
  /// Call after all work is complete. Merges spans that overlap or are too short to resolve.
  Timeline timeline() const;

 private:
  struct EventPair {
    Phase phase;
    SharedHandle<cudaEvent_t> start;
    SharedHandle<cudaEvent_t> end;
  };

  static SharedHandle<cudaEvent_t> stamp(const CudaStream& lane);

  SharedHandle<cudaEvent_t> origin_;
  std::vector<EventPair> event_pairs_;
};

/// Calls `enqueue`, and times the work that it submits to `lane` if `timeline_recorder` is set.
template <class Enqueue>
void timed(std::optional<TimelineRecorder>& timeline_recorder, Phase phase, const CudaStream& lane,
           Enqueue enqueue) {
  if (timeline_recorder) timeline_recorder->start(phase, lane);
  enqueue();
  if (timeline_recorder) timeline_recorder->stop(lane);
}

}  // namespace breakeven::cuda
