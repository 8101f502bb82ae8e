#include <charconv>
#include <cstdlib>
#include <cstring>
#include <format>
#include "core/host/plugin_loader.hpp"

#include "core/cluster/communicator.hpp"
#include "core/cluster/gpu_buffers.hpp"
#include "core/host/affinity.hpp"
#include "core/model/error.hpp"

namespace breakeven {

std::vector<std::string> list_gpus() {
  std::vector<std::string> addresses;
  load_cuda_plugin().require<ListGpus>("breakeven_list_gpus")(addresses);
  return addresses;
}

std::unique_ptr<GpuBuffers> open_gpu_buffers(int rank_on_node) {
  const int gpu_count = std::max(1, static_cast<int>(list_gpus().size()));
  std::unique_ptr<GpuBuffers> buffers;
  load_cuda_plugin().require<OpenGpuBuffers>("breakeven_open_gpu_buffers")(rank_on_node % gpu_count,
                                                                           buffers);
  return buffers;
}

namespace {

/// The rank count that the innermost launcher announces; 0 if there is none.
int read_launcher_rank_count() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* text = std::getenv(name)) {
      int count = 0;
      std::from_chars(text, text + std::strlen(text), count);
      return count;
    }
  }
  return 0;
}

}  // namespace

std::unique_ptr<Communicator> join_job(const JobOptions& options) {
  const int launched_count = read_launcher_rank_count();
  const cpu_set_t& cores = get_initial_affinity();
  const SharedLibrary module = load_mpi_plugin();
  if (!options.uses_openmp) restore_initial_affinity();
  std::unique_ptr<Communicator> job;
  module.require<CreateCommunicator>("breakeven_join_job")(options, cores, job);
  // An MPI library that does not support the launcher's protocol starts each rank as a singleton
  // job.
  if (launched_count > 1 && job->info().ranks() == 1) {
    throw MeasurementError(
        std::format("the launcher started {} ranks, but MPI sees 1; use the mpirun of the MPI "
                    "library that Breakeven was built with, or srun --mpi=pmix",
                    launched_count));
  }
  return job;
}

}  // namespace breakeven
