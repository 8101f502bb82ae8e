#include <mpi.h>

#include <array>
#include <format>
#include <list>
#include <type_traits>

#include "core/model/error.hpp"
#include "core/mpi/mpi_environment.hpp"
#include "core/mpi/pattern_runner.hpp"

namespace breakeven::mpi {
namespace {

/// A job either runs benchmarks or calls `post`, never both, so tags cannot collide.
constexpr int message_tag = 0;

bool has_finished(MPI_Request& request) {
  int finished = 0;
  MPI_Test(&request, &finished, MPI_STATUS_IGNORE);
  return finished != 0;
}

class MpiCommunicator final : public Communicator {
 public:
  MpiCommunicator(const JobOptions& options, const cpu_set_t& cores)
      : world_(options, cores), pattern_runner_(world_.info()) {}

  // The wait has a timeout, because a send to a rank that has stopped receiving never completes.
  ~MpiCommunicator() override {
    poll_with_backoff([this] { return clear_outbox(); }, Seconds(1));
  }

  const JobInfo& info() const override { return world_.info(); }

  CommCommand broadcast_command(const CommCommand& order) override {
    static_assert(std::is_trivially_copyable_v<CommCommand>);
    CommCommand agreed = order;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibcast(&agreed, sizeof agreed, MPI_BYTE, 0, MPI_COMM_WORLD, &request);
    poll_with_backoff([&request] { return has_finished(request); });
    return agreed;
  }

  CommResult execute_command(const CommCommand& order) override {
    if (order.kind == CommCommand::Kind::repeat) return combined(pattern_runner_.repeat(order));
    CommResult own;
    try {
      pattern_runner_.reserve(order);
    } catch (const PointUnavailableError& error_message) {
      own = {0, error_message.what(), error_message.cause};
    }
    return combined(own);
  }

  GpuInfo gpu() override { return pattern_runner_.gpu().info(); }

  void post(int to, std::string text) override {
    PendingSend& message = outbox_.emplace_back(PendingSend{std::move(text)});
    MPI_Isend(message.text.data(), static_cast<int>(message.text.size()), MPI_CHAR, to, message_tag,
              MPI_COMM_WORLD, &message.request);
    clear_outbox();
  }

  std::optional<RankMessage> receive(Seconds timeout) override {
    MPI_Status status{};
    const auto has_arrived = [&] {
      int arrived = 0;
      clear_outbox();
      MPI_Iprobe(MPI_ANY_SOURCE, message_tag, MPI_COMM_WORLD, &arrived, &status);
      return arrived != 0;
    };
    if (!poll_with_backoff(has_arrived, timeout)) return std::nullopt;
    int length = 0;
    MPI_Get_count(&status, MPI_CHAR, &length);
    RankMessage message{status.MPI_SOURCE, std::string(length, '\0')};
    MPI_Recv(message.text.data(), length, MPI_CHAR, message.from, message_tag, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    return message;
  }

 private:
  struct PendingSend {
    std::string text;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  /// Returns whether all sends have completed.
  bool clear_outbox() {
    while (!outbox_.empty() && has_finished(outbox_.front().request)) outbox_.pop_front();
    return outbox_.empty();
  }

  CommResult combined(const CommResult& own) const {
    // The rank is negated, so that MPI_MAX yields the lowest rank with an error.
    std::array<double, 2> maximum{
        own.seconds, -1.0 * (own.error_message.empty() ? info().ranks() : info().rank)};
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, maximum.data(), 2, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD, &request);
    poll_with_backoff([&request] { return has_finished(request); });
    const auto failed_rank = static_cast<int>(-maximum[1]);
    if (failed_rank == info().ranks()) return {maximum[0]};

    struct {
      SkipCause cause;
      std::array<char, 500> text;
    } error_message{own.cause, {}};
    own.error_message.copy(error_message.text.data(), error_message.text.size() - 1);
    MPI_Bcast(&error_message, sizeof error_message, MPI_BYTE, failed_rank, MPI_COMM_WORLD);
    return {maximum[0], std::format("on rank {}, {}", failed_rank, error_message.text.data()),
            error_message.cause};
  }

  // Declared before `world_`: MPI may read the send buffers until MPI_Finalize.
  std::list<PendingSend> outbox_;
  MpiEnvironment world_;
  PatternRunner pattern_runner_;
};

}  // namespace
}  // namespace breakeven::mpi

extern "C" void breakeven_join_job(const breakeven::JobOptions& options, const cpu_set_t& cores,
                                   std::unique_ptr<breakeven::Communicator>& job) {
  job = std::make_unique<breakeven::mpi::MpiCommunicator>(options, cores);
}
