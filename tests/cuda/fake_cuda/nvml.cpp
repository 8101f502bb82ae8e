#include <cstdio>

#include "tests/cuda/fake_cuda/fake_cuda.hpp"

namespace {

struct ProcessInfo {
  unsigned pid;
  unsigned long long used_memory;
  unsigned gpu_instance, compute_instance;
};

struct UtilizationSample {
  unsigned pid;
  unsigned long long timestamp;
  unsigned sm, memory, encoder, decoder;
};

int list_processes(const std::vector<unsigned>& ids, unsigned* count, void* list) {
  *count = 0;
  for (const unsigned id : ids) static_cast<ProcessInfo*>(list)[(*count)++] = {id};
  return 0;
}

}  // namespace

extern "C" {

int nvmlInit_v2() { return 0; }
int nvmlShutdown() { return 0; }

int nvmlSystemGetDriverVersion(char* text, unsigned capacity) {
  std::snprintf(text, capacity, "1.2.3");
  return 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char* /*address*/, void** device) {
  *device = &breakeven::test::get_fake_cuda();
  return 0;
}

int nvmlDeviceGetClockInfo(void* /*device*/, int clock, unsigned* mhz) {
  *mhz = clock == 1 ? breakeven::test::get_fake_cuda().core_mhz : 1000 + clock;
  return 0;
}

int nvmlDeviceGetMaxClockInfo(void* /*device*/, int /*clock*/, unsigned* mhz) {
  *mhz = 1980;
  return 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* /*device*/, unsigned long long* reasons) {
  *reasons = breakeven::test::get_fake_cuda().throttle_reasons;
  return 0;
}

int nvmlDeviceGetComputeRunningProcesses_v3(void* /*device*/, unsigned* count, void* list) {
  return list_processes(breakeven::test::get_fake_cuda().compute_process_ids, count, list);
}

int nvmlDeviceGetGraphicsRunningProcesses_v3(void* /*device*/, unsigned* count, void* list) {
  return list_processes(breakeven::test::get_fake_cuda().graphics_process_ids, count, list);
}

int nvmlDeviceGetProcessUtilization(void* /*device*/, void* samples, unsigned* count,
                                    unsigned long long since) {
  *count = 0;
  for (const unsigned id : breakeven::test::get_fake_cuda().graphics_process_ids)
    static_cast<UtilizationSample*>(samples)[(*count)++] = {
        id, since, breakeven::test::get_fake_cuda().graphics_percent};
  return 0;
}

}  // extern "C"
