#include "core/workloads/potrf/fault_trial.hpp"

#include <chrono>

namespace breakeven::potrf {

Trial::Trial(Backend& backend, std::vector<double> matrix, Index n, std::uint64_t seed)
    : backend_(backend),
      matrix_(std::move(matrix)),
      factor_(matrix_.size()),
      residual_(matrix_.data(), n, seed),
      working_(backend.allocate(n * n)) {}

Trial::Outcome Trial::run(const Method& method, std::span<const Fault> faults,
                          const StepCallback& watcher) {
  Cholesky cholesky(backend_, method);
  backend_.transfer(working_.get(), matrix_.data(), std::ssize(matrix_));
  const auto start = std::chrono::steady_clock::now();
  Outcome outcome{cholesky.factorize(working_.get(), faults, watcher)};
  outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  outcome.residual = residual_.of(fetch().data());
  if (!outcome.result.has_factor() || !(outcome.residual <= residual_limit(method.grid.n))) {
    outcome.fault_outcome = FaultOutcome::wrong;
  } else if (!outcome.result.incidents.empty()) {
    outcome.fault_outcome =
        outcome.result.restarted() ? FaultOutcome::restarted : FaultOutcome::repaired;
  }
  return outcome;
}

const std::vector<double>& Trial::fetch() {
  backend_.transfer(factor_.data(), working_.get(), std::ssize(factor_));
  return factor_;
}

}  // namespace breakeven::potrf
