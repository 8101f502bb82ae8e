#include "core/measure/benchmark_runner.hpp"

#include <algorithm>
#include <format>
#include <map>

#include "core/host/host_info.hpp"
#include "core/host/plugin_loader.hpp"
#include "core/measure/hardware/hardware_target.hpp"
#include "core/planning/plan_expansion.hpp"
#include "core/planning/run_kind.hpp"
#include "core/workloads/input_file.hpp"
#include "core/workloads/workload.hpp"

namespace breakeven {
namespace {

bool has_gpu_series(const RunHeader& header, DataSource origin) {
  return std::ranges::any_of(header.series, [origin](const Series& series) {
    return series.on_gpu() && series.origin == origin;
  });
}

}  // namespace

struct BenchmarkRunner::State {
  struct DeviceSlot {
    std::unique_ptr<Gpu> gpu;
    std::string error_message;
  };

  explicit State(const std::string& blas_library)
      : host(describe_host()), blas(blas_library, host.cpu.usable_cores) {
    host.blas = blas.info();
    unset_math_overrides();
  }

  const DeviceSlot& open_device(int device) {
    const auto [entry, is_new] = slots.try_emplace(device);
    if (is_new) {
      try {
        if (!module) module = load_cuda_plugin();
        module->require<OpenGpu>(open_gpu_symbol)(device, entry->second.gpu);
      } catch (const MeasurementError& error) {
        entry->second.error_message = error.what();
      }
    }
    return entry->second;
  }

  MachineInfo host;
  BlasLibrary blas;
  std::optional<SharedLibrary> module;
  std::map<int, DeviceSlot> slots;
};

BenchmarkRunner::BenchmarkRunner(const std::string& blas_library)
    : state_(std::make_unique<State>(blas_library)) {}

BenchmarkRunner::~BenchmarkRunner() = default;

MachineInfo BenchmarkRunner::machine(int device) {
  const State::DeviceSlot& slot = state_->open_device(device);
  MachineInfo machine = state_->host;
  if (slot.gpu) machine.gpu = slot.gpu->info();
  machine.no_gpu = slot.error_message;
  return machine;
}

const BlasLibrary& BenchmarkRunner::blas() const { return state_->blas; }

RunHeader BenchmarkRunner::prepare(const Plan& plan, const Run* against) {
  require_single_process(plan);
  const int threads = state_->blas.info().threads;
  RunHeader header{.plan = plan,
                   .taken = {state_->host, utc_now(), program_version()},
                   .series = expand_series(plan, threads)};
  for (Series& series : header.series) {
    // These workloads start their own threads, even if the library's thread count is unknown.
    if (!series.on_gpu() && series.threads == 0 &&
        find_workload(series.problem.workload).manages_threads)
      series.threads = state_->host.cpu.usable_cores;
  }
  for (const Problem& problem : expand_problems(plan)) input_file::validate_input_file(problem);
  if (against != nullptr) {
    const RunHeader& source = against->header();
    if (!plan.gpu) throw InputError("a recording supplies GPU series, and the GPU is switched off");
    if (std::ranges::none_of(source.series, std::mem_fn(&Series::on_gpu))) {
      throw InputError("the recording has no GPU series");
    }
    header.recorded = source.get_gpu_provenance();
    for (Series& series : header.series) {
      if (series.on_gpu()) series.origin = DataSource::recorded;
    }
  } else if (plan.gpu) {
    header.taken.machine = machine(plan.device.value_or(0));
    if (!header.taken.machine.gpu) {
      std::erase_if(header.series, std::mem_fn(&Series::on_gpu));
      if (!plan.modes.empty() || plan.device || header.series.empty())
        throw MeasurementError("no usable GPU: " + header.taken.machine.no_gpu);
    }
  }
  return header;
}

void BenchmarkRunner::check_resumable(const RunHeader& header, const Run* against) {
  require_resumable_kind(header);
  if (header.recorded && against == nullptr)
    throw InputError("this run takes its GPU series from a recording; name it again");
  if (against != nullptr && header.recorded != against->header().get_gpu_provenance()) {
    throw InputError("this run was not started against that recording");
  }
  const MachineInfo& original = header.taken.machine;
  require_same_machine(original, original.gpu ? machine(original.gpu->device) : state_->host);
}

void BenchmarkRunner::measure(Run run, const Run* against, RunControl& run_control,
                              const EventSink& sink,
                              const std::optional<RefinementRange>& refinement_range) {
  Gpu* gpu = nullptr;
  if (has_gpu_series(run.header(), DataSource::measured)) {
    const State::DeviceSlot& slot = state_->open_device(run.header().plan.device.value_or(0));
    if (!slot.gpu)
      return sink(RunEnd{Outcome::failed, run.seconds(), "no usable GPU: " + slot.error_message});
    gpu = slot.gpu.get();
  }
  HardwareTarget target(run.header(), state_->blas, gpu, against);
  run_engine(std::move(run), target, run_control, sink, refinement_range);
}

}  // namespace breakeven
