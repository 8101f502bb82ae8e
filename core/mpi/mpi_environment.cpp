#include "core/mpi/mpi_environment.hpp"

#include <dlfcn.h>
#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <format>

#include "core/host/resource_limits.hpp"

namespace breakeven::mpi {
namespace {

std::function<void(const std::string&)> on_error;

// MPI dictates the signature.
// NOLINTNEXTLINE(readability-non-const-parameter,modernize-avoid-variadic-functions)
void report_error(MPI_Comm* /*where*/, int* code, ...) {
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(*code, text.data(), &length);
  on_error(std::format("MPI reported '{}'; a rank may have died", text.data()));
}

/// The library's name and version, without the text after them, which names the packager.
std::string library_name() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  std::string name(text.data());
  std::ranges::replace(name, '\t', ' ');
  return name.substr(0, name.find_first_of(",\n"));
}

/// Open MPI and MPICH both have this extension.
bool library_takes_gpu_buffers() {
  auto* query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
  return query != nullptr && query() != 0;
}

int reduce_minimum(int value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  return value;
}

void survey_nodes(const cpu_set_t& cores, JobInfo& info) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, info.rank, MPI_INFO_NULL, &node);
  int neighbours = 0;
  int first = info.rank;
  cpu_set_t in_use = cores;
  MPI_Comm_size(node, &neighbours);
  MPI_Bcast(&first, 1, MPI_INT, 0, node);
  MPI_Allreduce(MPI_IN_PLACE, &in_use, sizeof in_use, MPI_BYTE, MPI_BOR, node);
  MPI_Comm_free(&node);
  MPI_Allgather(&first, 1, MPI_INT, info.nodes.data(), 1, MPI_INT, MPI_COMM_WORLD);

  const int usable = std::min(CPU_COUNT(&in_use), static_cast<int>(cpu_quota().value_or(1e6)));
  info.min_cores = reduce_minimum(std::min(CPU_COUNT(&cores), usable / neighbours));
  info.bound = reduce_minimum(CPU_COUNT(&cores) < sysconf(_SC_NPROCESSORS_ONLN) ? 1 : 0) == 1;
}

}  // namespace

MpiEnvironment::MpiEnvironment(const JobOptions& options, const cpu_set_t& cores) {
  int level = MPI_THREAD_SINGLE;
  MPI_Init_thread(
      nullptr, nullptr,
      options.thread_level == ThreadLevel::multiple ? MPI_THREAD_MULTIPLE : MPI_THREAD_FUNNELED,
      &level);
  on_error = options.abort_job;
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_create_errhandler(report_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Errhandler_free(&handler);

  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &info_.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  info_.nodes.resize(ranks);
  survey_nodes(cores, info_);

  std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
  int length = 0;
  MPI_Get_processor_name(name.data(), &length);
  info_.node_name = name.data();
  info_.library = library_name();
  level = reduce_minimum(level);
  info_.thread_level = level == MPI_THREAD_MULTIPLE ? ThreadLevel::multiple
                       : level == MPI_THREAD_SINGLE ? ThreadLevel::single
                                                    : ThreadLevel::funnelled;
  info_.takes_gpu_buffers = reduce_minimum(library_takes_gpu_buffers() ? 1 : 0) == 1;
}

MpiEnvironment::~MpiEnvironment() { MPI_Finalize(); }

}  // namespace breakeven::mpi
