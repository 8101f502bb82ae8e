#pragma once

#include "core/measure/benchmark_runner.hpp"
#include "gui/runs/event_publisher.hpp"
#include "gui/runs/launch_config.hpp"
#include "gui/runs/recording_library.hpp"

namespace breakeven::gui {

/// The resources for in-process measurement. Used only by the job thread.
struct LocalResources {
  BenchmarkRunner& runner;
  RecordingLibrary& recordings;
  bool gpuLost = false;  ///< If true, only a new process can use the GPU.
};

/// Measures `plan` in this process if possible, else in a worker process. On a local machine
/// without a GPU, the GPU series come from the recording that covers `plan` best.
EventSource measuring(LocalResources& home, LaunchConfig launchConfig, QString library, Plan plan);
/// Resumes the publisher's run, unless it started on another machine or configuration. Measures
/// `refinementRange` if set, then, if `finish`, all remaining points.
EventSource continuing(LocalResources& home, LaunchConfig launchConfig,
                       std::optional<RefinementRange> refinementRange, bool finish);

}  // namespace breakeven::gui
