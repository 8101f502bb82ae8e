// Preloaded to intercept MPI calls through the profiling interface. BREAKEVEN_FAULT lists one or
// more faults to inject, and BREAKEVEN_FAULTY_RANK selects the rank.
#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

namespace {

bool has_fault(std::string_view word) {
  const char* faults = std::getenv("BREAKEVEN_FAULT");
  return faults != nullptr && std::string_view(faults).find(word) != std::string_view::npos;
}

int own_rank() {
  int rank = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int all_ranks() {
  int ranks = 0;
  PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
  return ranks;
}

bool is_faulty_rank() {
  const char* rank = std::getenv("BREAKEVEN_FAULTY_RANK");
  return rank != nullptr && std::stoi(rank) == own_rank();
}

void break_down() {
  if (has_fault("die")) std::raise(SIGKILL);
  while (has_fault("hang")) pause();
}

/// A pending receive, whose buffer `arrived` may corrupt.
class Delivery {
 public:
  Delivery(void* buffer, int count, MPI_Datatype type) {
    if (type != MPI_UINT32_T || count == 0 || !is_faulty_rank()) return;
    thread_local int deliveries = 0;
    number_ = ++deliveries;
    ints_ = static_cast<std::uint32_t*>(buffer);
    before_.assign(ints_, ints_ + count);
    if (count >= 64) break_down();
  }

  int arrived(int status) {
    if (ints_ == nullptr) return status;
    if (has_fault("corrupt") || (has_fault("once") && number_ == 4))
      ints_[before_.size() - 1] ^= 1U << 17;
    if (has_fault("stale") && number_ % 2 == 0) std::ranges::copy(before_, ints_);
    return status;
  }

 private:
  std::uint32_t* ints_ = nullptr;
  std::vector<std::uint32_t> before_;
  int number_ = 0;
};

thread_local std::vector<Delivery> in_progress;

}  // namespace

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  const int status = PMPI_Init_thread(argc, argv, required, provided);
  if (has_fault("funnelled")) *provided = MPI_THREAD_FUNNELED;
  if (has_fault("single")) *provided = MPI_THREAD_SINGLE;
  return status;
}

extern "C" int MPIX_Query_cuda_support() { return has_fault("gpu-aware") ? 1 : 0; }

// With `two-nodes`, even and odd ranks appear to be on different nodes.
int MPI_Comm_split_type(MPI_Comm all, int type, int key, MPI_Info info, MPI_Comm* node) {
  return has_fault("two-nodes") ? PMPI_Comm_split(all, own_rank() % 2, key, node)
                                : PMPI_Comm_split_type(all, type, key, info, node);
}

int MPI_Get_processor_name(char* name, int* length) {
  *length = std::snprintf(name, MPI_MAX_PROCESSOR_NAME, "node%d",
                          has_fault("two-nodes") ? own_rank() % 2 : 0);
  return MPI_SUCCESS;
}

int MPI_Recv(void* to, int count, MPI_Datatype type, int from, int tag, MPI_Comm all,
             MPI_Status* status) {
  // A survey sends each rank two setup messages, then one for each round.
  if (static int letters = 0; type == MPI_CHAR && is_faulty_rank() && ++letters == 5) break_down();
  Delivery delivery(to, count, type);
  return delivery.arrived(PMPI_Recv(to, count, type, from, tag, all, status));
}

int MPI_Sendrecv(const void* send, int send_count, MPI_Datatype send_type, int peer, int send_tag,
                 void* to, int count, MPI_Datatype type, int from, int tag, MPI_Comm all,
                 MPI_Status* status) {
  Delivery delivery(to, count, type);
  return delivery.arrived(PMPI_Sendrecv(send, send_count, send_type, peer, send_tag, to, count,
                                        type, from, tag, all, status));
}

int MPI_Irecv(void* to, int count, MPI_Datatype type, int from, int tag, MPI_Comm all,
              MPI_Request* request) {
  in_progress.emplace_back(to, count, type);
  return PMPI_Irecv(to, count, type, from, tag, all, request);
}

int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
  const int status = PMPI_Waitall(count, requests, statuses);
  for (Delivery& delivery : in_progress) delivery.arrived(status);
  in_progress.clear();
  return status;
}

int MPI_Reduce(const void* send, void* to, int count, MPI_Datatype type, MPI_Op op, int root,
               MPI_Comm all) {
  Delivery delivery(to, own_rank() == root ? count : 0, type);
  return delivery.arrived(PMPI_Reduce(send, to, count, type, op, root, all));
}

int MPI_Allreduce(const void* send, void* to, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm all) {
  Delivery delivery(to, count, type);
  return delivery.arrived(PMPI_Allreduce(send, to, count, type, op, all));
}

int MPI_Bcast(void* to, int count, MPI_Datatype type, int root, MPI_Comm all) {
  Delivery delivery(to, own_rank() == root ? 0 : count, type);
  return delivery.arrived(PMPI_Bcast(to, count, type, root, all));
}

int MPI_Scatter(const void* send, int send_count, MPI_Datatype send_type, void* to, int count,
                MPI_Datatype type, int root, MPI_Comm all) {
  Delivery delivery(to, count, type);
  return delivery.arrived(PMPI_Scatter(send, send_count, send_type, to, count, type, root, all));
}

int MPI_Gather(const void* send, int send_count, MPI_Datatype send_type, void* to, int count,
               MPI_Datatype type, int root, MPI_Comm all) {
  Delivery delivery(to, own_rank() == root ? count * all_ranks() : 0, type);
  return delivery.arrived(PMPI_Gather(send, send_count, send_type, to, count, type, root, all));
}

int MPI_Alltoall(const void* send, int send_count, MPI_Datatype send_type, void* to, int count,
                 MPI_Datatype type, MPI_Comm all) {
  Delivery delivery(to, count * all_ranks(), type);
  return delivery.arrived(PMPI_Alltoall(send, send_count, send_type, to, count, type, all));
}
